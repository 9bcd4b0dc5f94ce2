#pragma once

#include <sluice/io/common/source.hpp>

// What passes between Sluice and the program in which it runs VTK's readers.

namespace sluice::io {

enum class VtkFormat : std::uint8_t { nifti, tiff, dicom, exodus, ensight, openfoam };

constexpr bool is_scan(VtkFormat format) {
  return format <= VtkFormat::dicom;
}

struct ReadingRequest {
  VtkFormat format{};
  std::vector<std::string> files;
  /// No value to ask for the times alone.
  std::optional<std::size_t> step;
  FieldNames fields;
  int threads = 0;
};

/// Any number of these come before the answer.
struct ReadingProgress {
  enum class Kind : std::uint8_t { started, advanced, finished };
  Kind kind = Kind::finished;
  std::size_t items = 0;
};

struct ReadingAnswer {
  std::optional<std::string> error;
  std::vector<std::string> notes;
  std::vector<double> times;
  Block data;
};

/// The other end has gone.
struct ChannelClosed {};

/// One direction of a socket. `carry` sends its argument or fills it, so that the two ends cannot
/// disagree about a layout. Waiting looks for cancellation.
class Channel {
 public:
  enum class Direction : std::uint8_t { send, receive };

  Channel(int socket, Direction direction) : socket_(socket), direction_(direction) {}

  void carry(ReadingRequest& request);
  void carry(ReadingProgress& progress);
  void carry(ReadingAnswer& answer);

 private:
  void carry_bytes(void* data, std::size_t size);
  template <class... Values>
  void carry_all(Values&... values);

  template <class T>
    requires std::is_trivially_copyable_v<T>
  void carry(T& value);
  template <class T>
  void carry(std::vector<T>& values);
  template <class T>
  void carry(std::optional<T>& value);
  template <class T>
  void carry(Array<T>& array);
  void carry(std::string& text);
  void carry(AnyArray& array);
  void carry(Field& field);
  void carry(Geometry& geometry);
  void carry(Dataset& dataset);
  void carry(Block& block);

  bool receives() const { return direction_ == Direction::receive; }

  int socket_;
  Direction direction_;
};

/// The file that is read by that program, so that a reader's crash or endless loop on a damaged
/// file is an error here. `files` is one path, or the slices of a stack in their order.
std::unique_ptr<Source> open_isolated(VtkFormat format, std::vector<std::filesystem::path> files);

}  // namespace sluice::io
