#include <sluice/algorithms/monitor.hpp>
#include <sluice/io/common/compression.hpp>
#include <sluice/io/common/messages.hpp>

#define ZLIB_CONST
#include <libdeflate.h>
#include <lz4.h>
#include <lzma.h>
#include <zlib.h>

#include <climits>
#include <memory>
#include <mutex>
#include <vector>

namespace sluice::io {
namespace {

/// libdeflate is the faster, but cannot be stopped: it gets what it finishes in about 100 ms.
constexpr std::size_t most_at_once = std::size_t{48} << 20;
constexpr std::size_t stream_step = std::size_t{1} << 20;

/// A coder's state, which is kept for the next block. It is not thread_local, since a thread's
/// first use of that waits for any library that is being loaded, as MPI's is at the start of a run.
template <class State>
class Borrowed {
 public:
  explicit Borrowed(State* (*make)()) {
    const std::scoped_lock lock(spares().mutex);
    std::vector<State*>& idle = spares().idle;
    if (idle.empty()) idle.push_back(make());
    state_ = idle.back();
    idle.pop_back();
    if (state_ == nullptr) throw std::bad_alloc();
  }

  ~Borrowed() {
    const std::scoped_lock lock(spares().mutex);
    spares().idle.push_back(state_);
  }

  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;

  State* get() const { return state_; }

 private:
  struct Spares {
    std::mutex mutex;
    std::vector<State*> idle;
  };

  static Spares& spares() {
    static auto* const all = new Spares;
    return *all;
  }

  State* state_;
};

bool inflate_at_once(Compression compression, std::string_view data, std::span<char> target) {
  const Borrowed<libdeflate_decompressor> state(libdeflate_alloc_decompressor);
  const auto inflate = compression == Compression::gzip ? libdeflate_gzip_decompress_ex
                                                        : libdeflate_zlib_decompress_ex;
  // A gzip file may be several in a row.
  do {
    std::size_t used = 0;
    std::size_t made = 0;
    if (inflate(state.get(), data.data(), data.size(), target.data(), target.size(), &used,
                &made) != LIBDEFLATE_SUCCESS) {
      return false;
    }
    data.remove_prefix(used);
    target = target.subspan(made);
  } while (!target.empty());
  return true;
}

bool inflate_in_steps(std::string_view data, std::span<char> target) {
  constexpr int either_header = MAX_WBITS + 32;
  z_stream stream{};
  if (inflateInit2(&stream, either_header) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  while (true) {
    check_cancelled();
    stream.next_in = reinterpret_cast<const Bytef*>(data.data());
    stream.avail_in = std::min(data.size(), stream_step);
    stream.next_out = reinterpret_cast<Bytef*>(target.data());
    stream.avail_out = std::min(target.size(), stream_step);
    const int status = inflate(&stream, Z_NO_FLUSH);
    data.remove_prefix(reinterpret_cast<const char*>(stream.next_in) - data.data());
    target = target.subspan(reinterpret_cast<char*>(stream.next_out) - target.data());
    if (status == Z_STREAM_END && target.empty()) return true;
    if ((status == Z_STREAM_END ? inflateReset(&stream) : status) != Z_OK) return false;
  }
}

bool decode_lzma(std::string_view data, std::span<char> target) {
  constexpr std::uint64_t most_working_memory = std::uint64_t{256} << 20;
  lzma_stream stream{};
  if (lzma_stream_decoder(&stream, most_working_memory, 0) != LZMA_OK) throw std::bad_alloc();
  const std::unique_ptr<lzma_stream, void (*)(lzma_stream*)> closer(&stream, lzma_end);
  stream.next_in = reinterpret_cast<const std::uint8_t*>(data.data());
  stream.avail_in = data.size();
  stream.next_out = reinterpret_cast<std::uint8_t*>(target.data());
  lzma_ret status = LZMA_OK;
  while (status == LZMA_OK) {
    check_cancelled();
    stream.avail_out = std::min<std::size_t>(target.size() - stream.total_out, stream_step);
    status = lzma_code(&stream, LZMA_FINISH);
  }
  return status == LZMA_STREAM_END && stream.total_out == target.size();
}

bool decode_lz4(std::string_view data, std::span<char> target) {
  if (data.size() > INT_MAX || target.size() > INT_MAX) return false;
  const int size = static_cast<int>(target.size());
  return LZ4_decompress_safe(data.data(), target.data(), static_cast<int>(data.size()), size) ==
         size;
}

bool decode(Compression compression, std::string_view data, std::span<char> target) {
  if (compression == Compression::lz4) return decode_lz4(data, target);
  if (compression == Compression::lzma) return decode_lzma(data, target);
  return target.size() <= most_at_once ? inflate_at_once(compression, data, target)
                                       : inflate_in_steps(data, target);
}

}  // namespace

void decompress(Compression compression, std::string_view data, std::span<char> target) {
  if (target.empty() || decode(compression, data, target)) return;
  fail("the compressed data is damaged or cut short: it does not give the {} bytes declared",
       target.size());
}

void compress(std::string_view data, std::string& target) {
  // Higher levels take twice the time and more to save a few percent.
  constexpr int level = 1;
  const Borrowed<libdeflate_compressor> state([] { return libdeflate_alloc_compressor(level); });
  const std::size_t start = target.size();
  const std::size_t bound = libdeflate_zlib_compress_bound(state.get(), data.size());
  target.resize(start + bound);
  target.resize(start + libdeflate_zlib_compress(state.get(), data.data(), data.size(),
                                                 target.data() + start, bound));
}

}  // namespace sluice::io
