// A libFuzzer target for the function that PARSER names. Whatever the bytes, it has to throw Error
// or give a dataset that is safe to use once it is validated. No other file is ever opened.

#include <sluice/algorithms/error.hpp>
#include <sluice/data/explicit_mesh.hpp>
#include <sluice/data/validate.hpp>
#include <sluice/io/collections/collections.hpp>
#include <sluice/io/ensight/ensight_case.hpp>
#include <sluice/io/ensight/ensight_files.hpp>
#include <sluice/io/legacy/legacy.hpp>
#include <sluice/io/surfaces/surfaces.hpp>
#include <sluice/io/volumes/volumes.hpp>
#include <sluice/io/xml/xml.hpp>

#include <cstdlib>
#include <cstring>
#include <new>

namespace sluice {

/// In place of the usual memory, whose padding would hide an overrun from the sanitizer.
Memory& host_memory() {
  struct Exact final : Memory {
    void* allocate(std::size_t bytes) override {
      if (bytes > std::size_t{256} << 20) throw OutOfMemory("too large for a fuzzer");
      return operator new(bytes, std::align_val_t{64});
    }
    void release(void* data, std::size_t /*bytes*/) noexcept override {
      operator delete(data, std::align_val_t{64});
    }
    void copy_from_host(void* target, const void* source, std::size_t bytes) override {
      std::memcpy(target, source, bytes);
    }
    void copy_to_host(void* target, const void* source, std::size_t bytes) override {
      copy_from_host(target, source, bytes);
    }
  };
  static Exact memory;
  return memory;
}

namespace io {

std::unique_ptr<Source> open_source(const std::filesystem::path& /*path*/) {
  std::abort();
}

constexpr auto parse_obj = read_obj;
constexpr auto parse_ply = read_ply;
constexpr auto parse_stl = read_stl;

inline Dataset parse_legacy(const InputFile& file, const ReadOptions& options) {
  const Block tree = read_legacy(file, options);
  return tree.leaves().empty() ? Dataset{} : *tree.leaves().back();
}

/// The bytes are a case, or else a geometry that a variable follows after an @.
inline Dataset parse_ensight(const InputFile& file, const ReadOptions& /*options*/) {
  const std::string_view bytes = file.bytes();
  if (bytes.starts_with("FORMAT")) {
    if (lower_case(bytes).find("file") == std::string::npos) EnSightCase{file};
    return {};
  }
  const std::size_t split = std::min(bytes.rfind('@'), bytes.size() - 1);
  const InputFile geometry("geometry", bytes.substr(0, split));
  const InputFile variable("variable", bytes.substr(split + 1));
  EnSightForm form{.is_gold = !bytes.starts_with('6')};
  const EnSightSizes sizes = check_geometry({geometry, {}, form, true}, {});
  check_variable({variable, {}, form, false}, sizes,
                 bytes.size() % 2 == 0 ? Association::cell : Association::point, 1);
  return {};
}

inline Dataset parse_xml(const InputFile& file, const ReadOptions& options) {
  if (is_xml_dataset(XmlDocument(file, XmlDocument::Reach::root_only).type())) {
    return read_xml(file, options);
  }
  open_xml_collection(file);
  return {};
}

inline Dataset parse_volume(const InputFile& file, const ReadOptions& options) {
  const VolumeLayout layout =
      file.bytes().starts_with("NRRD") ? nrrd_layout(file) : metaimage_layout(file);
  return layout.files.empty() ? read_volume(file, layout, options) : Dataset{};
}

}  // namespace io
}  // namespace sluice

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace sluice;
  if (size == 0) return 0;
  try {
    // Every other size skips fields, which takes other paths.
    const ReadOptions options{.fields = size % 2 == 0 ? FieldNames::all()
                                                      : FieldNames{std::set<std::string>{""}}};
    const Dataset dataset = io::PARSER(io::InputFile("fuzzed", {data, size}), options);
    validate(dataset);
    if (dataset.point_count() < 1000) as_surface(dataset);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
