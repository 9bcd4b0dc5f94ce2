#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/input_file.hpp>
#include <sluice/io/common/messages.hpp>

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cstring>

namespace sluice::io {
namespace {

static_assert(std::endian::native == std::endian::little);

/// LZMA, the tightest coding that is read, packs constant data about 7000 to 1.
constexpr Id most_expansion = 16384;

template <class Word>
void swap_words(const char* source, char* target, Id count) {
  for (Id index = 0; index < count; ++index) {
    Word word;
    std::memcpy(&word, source + index * sizeof word, sizeof word);
    if constexpr (sizeof word == 2) word = __builtin_bswap16(word);
    if constexpr (sizeof word == 4) word = __builtin_bswap32(word);
    if constexpr (sizeof word == 8) word = __builtin_bswap64(word);
    std::memcpy(target + index * sizeof word, &word, sizeof word);
  }
}

}  // namespace

void swap_bytes(const void* source, void* target, std::size_t width, Id count) {
  const auto swap = width == 1   ? swap_words<std::uint8_t>
                    : width == 2 ? swap_words<std::uint16_t>
                    : width == 4 ? swap_words<std::uint32_t>
                                 : swap_words<std::uint64_t>;
  swap(static_cast<const char*>(source), static_cast<char*>(target), count);
}

void decode_numbers(const char* source, BinaryForm form, void* target, ValueType type, Id count) {
  const std::size_t width = size_of(form.type);
  if (form.order == ByteOrder::little)
    return convert_values(source, form.type, target, type, count);
  if (form.type == type) return swap_bytes(source, target, width, count);
  constexpr Id batch = 1024;
  std::array<std::uint64_t, batch> swapped;
  for (Id done = 0; done < count; done += batch) {
    const Id size = std::min(batch, count - done);
    swap_bytes(source + done * width, swapped.data(), width, size);
    convert_values(swapped.data(), form.type, static_cast<char*>(target) + done * size_of(type),
                   type, size);
  }
}

Id checked_product(Id a, Id b) {
  constexpr Id largest = Id{1} << 56;
  if (a < 0 || b < 0 || (b > 0 && a > largest / b)) fail("{} x {} is no possible count", a, b);
  return a * b;
}

void check_fits_memory(Id bytes) {
  static const Id memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  if (bytes > memory) {
    throw OutOfMemory(fmt::format("the data would take {} MiB, and this machine has {}",
                                  bytes >> 20, memory >> 20));
  }
}

InputFile::InputFile(std::filesystem::path path)
    : path_(std::move(path)), mapping_(std::in_place, path_), bytes_(mapping_->bytes()) {}

InputFile::InputFile(std::filesystem::path path, std::string_view bytes)
    : path_(std::move(path)), bytes_(bytes) {}

void InputFile::check_unchanged() const {
  if (mapping_) mapping_->check_unchanged();
}

std::string_view InputFile::text() const {
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return bytes_.substr(bytes_.starts_with(mark) ? mark.size() : 0);
}

std::filesystem::path InputFile::neighbour(std::string name) const {
  std::ranges::replace(name, '\\', '/');
  return path_.parent_path() / name;
}

std::string InputFile::place(const char* at) const {
  const std::string_view before(bytes_.begin(), at);
  if (before.find('\0') != std::string_view::npos) return "byte " + std::to_string(before.size());
  return "line " + std::to_string(std::ranges::count(before, '\n') + 1);
}

void InputFile::release(std::string_view part) const {
  constexpr std::size_t least_worthwhile = std::size_t{1} << 16;
  // Touching one byte can map a whole huge page of the file, with what was released before it.
  constexpr std::size_t page = std::size_t{2} << 20;
  const auto offset = static_cast<std::size_t>(reinterpret_cast<std::uintptr_t>(part.data()) -
                                               reinterpret_cast<std::uintptr_t>(bytes_.data()));
  if (!mapping_ || part.size() < least_worthwhile || offset >= bytes_.size()) return;
  madvise(const_cast<char*>(part.data()) - offset % page, part.size() + offset % page,
          MADV_DONTNEED);
}

void InputFile::claim(Id bytes) const {
  const Id total = claimed_ += bytes;
  if (total / most_expansion > std::ssize(bytes_)) {
    fail("the file declares {} bytes of data, more than its own {} can hold", total, bytes_.size());
  }
  check_fits_memory(total);
}

void InputFile::decode(std::string_view part, BinaryForm form, void* target, ValueType type) const {
  const Id width = static_cast<Id>(size_of(form.type));
  const Id grain = (Id{1} << 17) / width;
  for_each_chunk({"read", grain}, std::ssize(part) / width, [&](Id begin, Id end) {
    const std::string_view chunk = part.substr(begin * width, (end - begin) * width);
    decode_numbers(chunk.begin(), form, static_cast<char*>(target) + begin * size_of(type), type,
                   end - begin);
    release(chunk);
  });
}

AnyArray InputFile::decode(std::string_view part, BinaryForm form, ValueType type) const {
  AnyArray values(type, static_cast<Id>(part.size() / size_of(form.type)));
  claim(values.bytes().size());
  decode(part, form, bytes_for_writing(values), type);
  return values;
}

Array<std::uint8_t> unpack_bits(std::string_view packed, Id count) {
  Array<std::uint8_t> bits(count);
  std::uint8_t* target = bits.write(cpu());
  for (Id bit = 0; bit < count; ++bit) target[bit] = packed[bit / 8] >> (7 - bit % 8) & 1;
  return bits;
}

}  // namespace sluice::io
