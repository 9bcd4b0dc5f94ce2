#include <sluice/io/common/cursor.hpp>
#include <sluice/io/common/field_collector.hpp>
#include <sluice/io/common/numbers.hpp>
#include <sluice/io/surfaces/growing.hpp>
#include <sluice/io/surfaces/surfaces.hpp>

namespace sluice::io {
namespace {

/// The positions in the lists of vertices, texture coordinates and normals; -1 for none.
using Corner = std::array<std::int32_t, 3>;

/// A corner has another texture coordinate or normal than the one that has its vertex's number.
struct CornersDiffer {};

/// The names that `g` or `usemtl` gives to the cells that follow, as a number for each cell.
class Labels {
 public:
  void begin(std::string_view name, const std::vector<GrowingCells>& parts) {
    const auto [entry, is_new] = numbers_.try_emplace(std::string(name), names_.size());
    if (is_new) names_.emplace_back(name);
    runs_.push_back({entry->second, {parts[0].count(), parts[1].count(), parts[2].count()}});
  }

  const std::vector<std::string>& names() const { return names_; }

  /// -1 for the cells before the first name.
  Array<std::int32_t> per_cell(const std::array<Cells, 4>& parts) const {
    Array<std::int32_t> labels(parts[0].count + parts[1].count + parts[2].count);
    std::int32_t* label = labels.write(cpu());
    for (int part = 0; part < 3; ++part) {
      Run current{-1, {}};
      for (const Run& next : runs_) {
        label = std::fill_n(label, next.first[part] - current.first[part], current.number);
        current = next;
      }
      label = std::fill_n(label, parts[part].count - current.first[part], current.number);
    }
    return labels;
  }

 private:
  struct Run {
    std::int32_t number;
    std::array<Id, 3> first;
  };

  std::map<std::string, std::int32_t> numbers_;
  std::vector<std::string> names_;
  std::vector<Run> runs_;
};

template <class T>
Array<T> gathered(const Array<T>& tuples, int width, const Array<std::int32_t>& corners, int list) {
  const auto source = tuples.host();
  const auto corner = corners.host();
  Array<T> result(corners.size() / 3 * width);
  T* target = result.write(cpu());
  for (std::size_t at = list; at < corner.size(); at += 3) {
    const Id first = Id{corner[at]} * width;
    if (first >= tuples.size()) {
      fail("a cell uses {} {} of {}", std::array{"vertex", "texture coordinate", "normal"}[list],
           corner[at] + 1, tuples.size() / width);
    }
    for (int part = 0; part < width; ++part) *target++ = first < 0 ? 0 : source[first + part];
  }
  return result;
}

class ObjReader {
 public:
  /// With `splits`, each distinct corner becomes a point. Otherwise the vertices are the points.
  ObjReader(const InputFile& file, const ReadOptions& options, bool splits)
      : cursor_(file, file.text()), fields_(options), note_(options.note) {
    if (splits) corners_.emplace(0);
  }

  Dataset read() {
    for (std::string_view word = cursor_.word(); !word.empty(); word = cursor_.word()) {
      cursor_.pause();
      read_statement(word);
      cursor_.line();
    }
    if (positions_.size() == 0 && !unknown_.empty()) {
      fail("the file has no vertices, so it is no OBJ file");
    }
    remark_left_out(note_, unknown_, "only points, lines and faces are read");
    return finish();
  }

 private:
  void read_statement(std::string_view keyword) {
    static const std::set<std::string_view> ignored{"o", "s", "mtllib", "vp", "mg"};
    if (keyword == "v") return read_vertex();
    if (keyword == "f") return read_cell(SurfacePart::polygons, 3);
    if (keyword == "vn") return read_tuple(normals_, 3, 3);
    if (keyword == "vt") return read_tuple(textures_, 1, 2);
    if (keyword == "l") return read_cell(SurfacePart::lines, 2);
    if (keyword == "p") return read_cell(SurfacePart::vertices, 1);
    if (keyword == "g") return groups_.begin(trimmed(Cursor(cursor_).line()), parts_);
    if (keyword == "usemtl") return materials_.begin(trimmed(Cursor(cursor_).line()), parts_);
    if (keyword.starts_with('#') || ignored.contains(keyword)) return;
    if (keyword.find('\0') != std::string_view::npos) cursor_.fail("the file is not text");
    constexpr std::size_t most_named = 5;
    if (unknown_.size() < most_named && std::ranges::count(unknown_, excerpt(keyword)) == 0) {
      unknown_.push_back(excerpt(keyword));
    }
  }

  /// The statement's next word; empty at its end. A backslash joins two lines.
  std::string_view argument() {
    const Cursor before = cursor_;
    std::string_view word = cursor_.word_on_line();
    if (word.starts_with('#')) cursor_ = before;
    for (; word == "\\"; word = cursor_.word_on_line()) cursor_.line();
    return word.starts_with('#') ? std::string_view() : word;
  }

  template <class T>
  T number(std::string_view word) const {
    if (word.empty()) cursor_.fail("the line ends early");
    const auto value = parse_number<T>(word);
    if (!value) cursor_.fail("{} is no {}", excerpt(word), name_of(value_type_of<T>));
    return *value;
  }

  template <class T>
  void read_tuple(GrowingArray<T>& tuples, int least, int width) {
    for (int part = 0; part < width; ++part) {
      const std::string_view word = argument();
      tuples.push_back(word.empty() && part >= least ? 0 : number<T>(word));
    }
  }

  void read_vertex() {
    read_tuple(positions_, 3, 3);
    // One more number is a weight, and three more are a colour.
    const std::array more{argument(), argument(), argument()};
    if (more[2].empty()) return;
    for (const std::string_view word : more) colours_.push_back(number<float>(word));
  }

  Corner corner_in(std::string_view word) const {
    const std::array counts{positions_.size() / 3, textures_.size() / 2, normals_.size() / 3};
    Corner corner{-1, -1, -1};
    for (int list = 0; list < 3 && !word.empty(); ++list) {
      const std::string_view digits = word.substr(0, word.find('/'));
      word.remove_prefix(std::min(digits.size() + 1, word.size()));
      if (digits.empty() && list > 0) continue;
      // Numbers count from 1, and negative ones back from the latest.
      const auto stored = number<std::int32_t>(digits);
      const Id index = stored > 0 ? stored - 1 : counts[list] + stored;
      if (stored == 0 || index < 0 || index >= INT32_MAX) {
        cursor_.fail("nothing has the number {}", stored);
      }
      corner[list] = static_cast<std::int32_t>(index);
    }
    return corner;
  }

  std::int32_t point_of(const Corner& corner) {
    for (int list = 1; list < 3; ++list) {
      if (corner[list] < 0) continue;
      is_used_[list] = true;
      if (!corners_ && corner[list] != corner[0]) throw CornersDiffer();
    }
    return corners_ ? corners_->number_of(corner) : corner[0];
  }

  void read_cell(SurfacePart part, int least) {
    if (groups_.names().empty()) groups_.begin("default", parts_);
    GrowingCells& cells = parts_[static_cast<int>(part)];
    Id size = 0;
    for (std::string_view word = argument(); !word.empty(); word = argument(), ++size) {
      cells.add_id(point_of(corner_in(word)));
    }
    if (size < least) cursor_.fail("the cell has {} of at least {} points", size, least);
    cells.end_cell();
  }

  void add_attribute(Field field, GrowingArray<float>& source, int list) {
    if (!is_used_[list] && source.size() != vertex_count_ * field.components) return;
    if (!is_used_[list] && corners_) list = 0;
    const Array<float> values = std::move(source).finish();
    if (!corners_ && values.size() != vertex_count_ * field.components) throw CornersDiffer();
    if (values.empty() && vertex_count_ == 0) return;
    field.values = corners_ ? gathered(values, field.components, corner_list_, list) : values;
    fields_.add(Association::point, std::move(field));
  }

  Dataset finish() {
    vertex_count_ = positions_.size() / 3;
    Array<double> points = std::move(positions_).finish();
    if (corners_) {
      corner_list_ = std::move(*corners_).finish();
      points = gathered(points, 3, corner_list_, 0);
    }
    add_attribute({"RGB", {}, 3, Role::scalars}, colours_, 0);
    add_attribute({"TCoords", {}, 2, Role::texture_coordinates}, textures_, 1);
    add_attribute({"Normals", {}, 3, Role::normals}, normals_, 2);
    std::array<Cells, 4> parts;
    for (int part = 0; part < 3; ++part) parts[part] = std::move(parts_[part]).finish();
    // As from VTK's reader: there are always groups, and their numbers are float32.
    if (!groups_.names().empty()) {
      fields_.add(Association::cell,
                  {"GroupIds", converted(groups_.per_cell(parts), ValueType::float32)});
    }
    if (groups_.names().size() > 1) fields_.add_global(string_field("GroupNames", groups_.names()));
    if (materials_.names().size() > 1) {
      fields_.add(Association::cell, {"MaterialIds", materials_.per_cell(parts)});
      fields_.add_global(string_field("MaterialNames", materials_.names()));
    }
    return fields_.finish(Mesh{points, surface_cells(parts), true});
  }

  Cursor cursor_;
  FieldCollector fields_;
  const NoteSink& note_;
  std::vector<std::string> unknown_;

  GrowingArray<double> positions_;
  GrowingArray<float> colours_;
  GrowingArray<float> textures_;
  GrowingArray<float> normals_;
  /// Whether any corner names an entry of the second or the third list.
  std::array<bool, 3> is_used_{};
  std::optional<DistinctTriples<std::int32_t>> corners_;
  Array<std::int32_t> corner_list_;
  Id vertex_count_ = 0;

  std::vector<GrowingCells> parts_{surface_parts.begin(), surface_parts.end()};
  Labels groups_;
  Labels materials_;
};

}  // namespace

Dataset read_obj(const InputFile& file, const ReadOptions& options) {
  try {
    return ObjReader(file, options, false).read();
  } catch (const CornersDiffer&) {
    return ObjReader(file, options, true).read();
  }
}

}  // namespace sluice::io
