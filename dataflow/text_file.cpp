#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/plan.hpp>
#include <sluice/dataflow/text_file.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

namespace sluice {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const fs::path& path, int code) {
  throw Error(fmt::format("cannot {} {}: {}", action, path.string(),
                          std::generic_category().message(code)));
}

/// Whether it is a pipe, a terminal or one of the process's own streams, which cannot be replaced.
bool is_stream(const fs::path& path) {
  std::error_code missing;
  return fs::is_other(path, missing) || path == "/dev/stdout" || path == "/dev/stderr";
}

bool write_all(const fs::path& path, const char* mode, std::string_view text) {
  // Opened anew, a file that a stream is redirected to would be written at a position of its own.
  const int stream = path == "/dev/stdout"   ? STDOUT_FILENO
                     : path == "/dev/stderr" ? STDERR_FILENO
                                             : -1;
  std::FILE* file = stream < 0 ? std::fopen(path.c_str(), mode) : fdopen(dup(stream), "wb");
  if (file == nullptr) return false;
  const bool is_written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  return std::fclose(file) == 0 && is_written;
}

}  // namespace

std::string read_text_file(const fs::path& path, std::size_t most_bytes) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
  if (file == nullptr) fail("read", path, errno);
  std::string text;
  std::array<char, 1 << 14> piece{};
  while (const std::size_t size = std::fread(piece.data(), 1, piece.size(), file.get())) {
    text.append(piece.data(), size);
    if (text.size() > most_bytes) {
      throw Error(fmt::format("cannot read {}: it is over the limit of {}", path.string(),
                              format_bytes(most_bytes)));
    }
  }
  if (std::ferror(file.get()) != 0) fail("read", path, errno);
  return text;
}

void check_can_write(const fs::path& path) {
  std::error_code missing;
  if (fs::is_directory(path, missing)) fail("write", path, EISDIR);
  if (fs::exists(path, missing) && access(path.c_str(), W_OK) != 0) fail("write", path, errno);
  if (is_stream(path)) return;
  if (access(file_identity(path).parent_path().c_str(), W_OK) != 0) fail("write", path, errno);
}

void write_text_file(const fs::path& path, std::string_view text) {
  check_can_write(path);
  if (is_stream(path)) {
    if (!write_all(path, "ab", text)) fail("write", path, errno);
    return;
  }
  const fs::path target = file_identity(path);
  const fs::path draft = target.parent_path() / fmt::format(".sluice-{}.draft", gettid());
  if (!write_all(draft, "wbx", text) || std::rename(draft.c_str(), target.c_str()) != 0) {
    const int code = errno;
    std::remove(draft.c_str());
    fail("write", path, code);
  }
}

}  // namespace sluice
