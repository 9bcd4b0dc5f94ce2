#pragma once

#include <sluice/algorithms/function_ref.hpp>
#include <sluice/render/view.hpp>

namespace sluice::gui {

/// All that undo brings back. The camera and the step are ways of looking, and are no part of it.
struct Draft {
  Pipeline pipeline;
  render::View view;
  std::string selected;

  /// Adds the node under a name of its own, and selects it.
  void add(Node node);
  /// Those that the node fed are fed by its input instead.
  void remove(const std::string& name);
  /// Throws UsageError for a name that is empty or taken.
  void rename(const std::string& from, const std::string& to);
};

/// No value unsets it.
void put(Settings& settings, const std::string& key, const std::optional<Value>& value);

/// Whether `from` gives what the port takes, and does not depend on `to`.
bool can_feed(const Graph& graph, const std::string& from, const Node& to, const Port& port);

/// The edits of one drag are undone together.
enum class Gesture : std::uint8_t { once, dragging };

class Document {
 public:
  static constexpr std::size_t most_nodes = 500;

  Document() = default;
  Document(Draft draft, std::filesystem::path path, bool is_saved);

  const Draft& draft() const { return current_.draft; }
  /// Empty until it is saved.
  const std::filesystem::path& path() const { return path_; }
  bool is_modified() const { return current_.serial != saved_serial_; }
  std::uint64_t serial() const { return current_.serial; }

  /// Returns whether anything changed. Nothing does if `change` throws.
  bool edit(const std::string& label, FunctionRef<void(Draft&)> change, Gesture gesture);
  void end_gesture() { is_dragging_ = false; }
  void select(const std::string& node) { current_.draft.selected = node; }

  /// The label of the edit that would be undone or redone; empty if there is none.
  std::string undo_label() const { return past_.empty() ? "" : current_.label; }
  std::string redo_label() const { return future_.empty() ? "" : future_.back().label; }
  void undo() { travel(past_, future_); }
  void redo() { travel(future_, past_); }

  void mark_saved(std::filesystem::path path);

 private:
  struct Revision {
    Draft draft;
    /// Of the edit that led here.
    std::string label;
    std::uint64_t serial = 0;
  };

  void travel(std::vector<Revision>& from, std::vector<Revision>& to);

  Revision current_;
  std::vector<Revision> past_;
  std::vector<Revision> future_;
  std::filesystem::path path_;
  std::uint64_t saved_serial_ = 0;
  std::uint64_t last_serial_ = 0;
  bool is_dragging_ = false;
};

/// Throws Error if it cannot be read, or is too large for the viewer. `remarks` gets what is wrong
/// with it, and can be mended in the viewer or is dropped.
Draft read_draft(const std::filesystem::path& path, std::vector<std::string>& remarks);

/// Makes every path of the nodes independent of the working folder.
void resolve_paths(Pipeline& pipeline);

}  // namespace sluice::gui
