#include <sluice/io/ensight/ensight_files.hpp>

namespace sluice::io {
namespace {

using Part = EnSightSizes::Part;

/// Where the format has lines of several values.
constexpr Id reals_per_line = 6;
constexpr Id flags_per_line = 10;

std::string first_word(const std::string& line) {
  return line.substr(0, line.find_first_of(" \t"));
}

bool has_word(const std::string& line, std::string_view word) {
  return line.find(word) != std::string::npos;
}

bool ends_part(const std::string& line) {
  return line.empty() || line.starts_with("part");
}

/// 0 for the types whose elements differ in size; no value for what is no type.
std::optional<Id> corners_of(std::string_view type) {
  static const std::map<std::string_view, Id> corners{
      {"point", 1},      {"bar2", 2},   {"bar3", 3},     {"tria3", 3},    {"tria6", 6},
      {"quad4", 4},      {"quad8", 8},  {"tetra4", 4},   {"tetra10", 10}, {"pyramid5", 5},
      {"pyramid13", 13}, {"penta6", 6}, {"penta15", 15}, {"hexa8", 8},    {"hexa20", 20},
      {"nsided", 0},     {"nfaced", 0}};
  const auto found = corners.find(type.starts_with("g_") ? type.substr(2) : type);
  return found == corners.end() ? std::nullopt : std::optional(found->second);
}

class GeometryChecker {
 public:
  explicit GeometryChecker(const EnSightInput& input) : input_(input) {}

  EnSightSizes check(const NoteSink& note) {
    check_header();
    Id number = 0;
    do {
      number = input_.part_number();
      input_.skip_line();
      check_part(sizes_.parts[number] = {});
    } while (!input_.peek().empty());
    const Part& last = sizes_.parts[number];
    if (!last.cells.empty() || (input_.is_gold() && last.points == 0)) return sizes_;
    // A cloud of points may do without elements, but hardly as the last part after those of a mesh.
    if (!input_.is_gold() || std::ranges::any_of(sizes_.parts, [](const auto& part) {
          return !part.second.cells.empty();
        })) {
      fail("the file ends early, before the elements of part {}", number);
    }
    remark(note,
           fmt::format("part {} has points and no elements; its file may be cut short", number));
    return sizes_;
  }

 private:
  bool lists_ids(std::string_view start) {
    const std::string line = input_.peek();
    input_.expect(start);
    // The text of EnSight 6 has each id on the line of its point or element.
    return (has_word(line, "given") || has_word(line, "ignore")) &&
           (input_.is_gold() || !input_.is_text());
  }

  void check_header() {
    for (int description = 0; description < 2; ++description) {
      if (!input_.is_text()) {
        input_.skip_line();
      } else if (!input_.peek().starts_with("node id")) {
        input_.heading();
      }
    }
    lists_point_ids_ = lists_ids("node id");
    lists_cell_ids_ = lists_ids("element id");
    if (input_.take("extents")) input_.skip_lists(6, 3, "the extents");
    if (!input_.is_gold()) sizes_.shared_points = check_points();
  }

  Id check_points() {
    input_.expect("coordinates");
    const Id count = input_.count("the number of points");
    if (lists_point_ids_) input_.skip(count, 1, "the ids of points");
    input_.skip(3 * count, input_.is_gold() ? 1 : 3, "the coordinates");
    return count;
  }

  void check_part(Part& part) {
    if (input_.peek().starts_with("block")) return check_block(part);
    if (input_.is_gold()) part.points = check_points();
    while (!ends_part(input_.peek())) {
      const std::string type = first_word(input_.heading());
      const auto corners = corners_of(type);
      if (!corners) input_.cursor().fail("{} is no type of element", excerpt(type));
      const Id count = input_.count("the number of elements");
      part.cells[type] = checked_product(part.cells[type] + count, 1);
      if (lists_cell_ids_) input_.skip(count, 1, "the ids of elements");
      if (*corners > 0) {
        input_.skip(checked_product(count, *corners), *corners, "the elements");
        continue;
      }
      const Id polygons =
          type.ends_with("nfaced") ? input_.sum(count, "the numbers of faces") : count;
      input_.skip_lists(input_.sum(polygons, "the sizes of polygons"), polygons, "the polygons");
    }
  }

  std::array<Id, 3> block_size(bool has_range) {
    std::array<Id, 3> size{};
    for (Id& points : size) points = input_.count("the size of a block");
    for (int axis = 0; has_range && axis < 3; ++axis) {
      const Id first = input_.count("the range of a block");
      size[axis] = input_.count("the range of a block") - first + 1;
    }
    return size;
  }

  void check_block(Part& part) {
    const std::string heading = input_.heading();
    const auto size = block_size(has_word(heading, "range"));
    part.points = checked_product(checked_product(size[0], size[1]), size[2]);
    Id& cells = part.cells["block"] = part.points > 0 ? 1 : 0;
    for (const Id points : size) cells *= std::max<Id>(points - 1, 1);
    for (const Id points : size) {
      const Id count = has_word(heading, "uniform")       ? 2
                       : has_word(heading, "rectilinear") ? points
                                                          : part.points;
      input_.skip(count, input_.is_gold() ? 1 : reals_per_line, "the coordinates");
    }
    if (has_word(heading, "iblanked"))
      input_.skip(part.points, input_.is_gold() ? 1 : flags_per_line, "the blanking");
    if (has_word(heading, "with_ghost")) {
      input_.expect("ghost_flags");
      input_.skip(cells, 1, "the ghost flags");
    }
    if (input_.take("node_ids")) input_.skip(part.points, 1, "the ids of points");
    if (input_.take("element_ids")) input_.skip(cells, 1, "the ids of elements");
  }

  EnSightInput input_;
  EnSightSizes sizes_;
  bool lists_point_ids_ = false;
  bool lists_cell_ids_ = false;
};

void check_values(EnSightInput& input, const std::string& heading, Id count, int components) {
  if (has_word(heading, "undef")) input.skip(1, 1, "the undefined value");
  if (has_word(heading, "partial")) {
    count = input.count("the number of values");
    input.skip(count, 1, "the places of values");
  }
  const int lists = input.is_gold() || heading.starts_with("block") ? components : 1;
  for (int list = 0; list < lists; ++list) {
    input.skip(count * (components / lists), input.is_gold() ? 1 : reals_per_line, "the values");
  }
}

/// The sizes of the sections that a part has in a variable's file.
std::map<std::string, Id> sections_of(const Part& part, Association association) {
  if (association == Association::cell) return part.cells;
  return {{part.cells.contains("block") ? "block" : "coordinates", part.points}};
}

bool has_values(const std::map<std::string, Id>& sections) {
  return std::ranges::any_of(sections, [](const auto& section) {
    return section.second > 0 && !section.first.starts_with("g_");
  });
}

}  // namespace

EnSightSizes check_geometry(EnSightInput input, const NoteSink& note) {
  return GeometryChecker(input).check(note);
}

Id check_measured_geometry(EnSightInput input) {
  input.skip_line();
  input.expect("particle coordinates");
  const Id count = input.count("the number of particles");
  input.skip_lists(4 * count, count, "the particles");
  return count;
}

std::vector<Id> check_variable(EnSightInput input, const EnSightSizes& sizes,
                               Association association, int components) {
  if (!input.is_text() || !input.is_gold() || input.peek() != "part") input.skip_line();
  const bool has_shared = association == Association::point && sizes.shared_points > 0;
  if (has_shared) check_values(input, "", sizes.shared_points, components);
  std::set<Id> seen;
  while (!input.peek().empty()) {
    const Id number = input.part_number();
    if (!sizes.parts.contains(number))
      fail("there are values for part {}, which the geometry lacks", number);
    seen.insert(number);
    auto sections = sections_of(sizes.parts.at(number), association);
    while (!ends_part(input.peek())) {
      const std::string heading = input.heading();
      const auto section = sections.extract(first_word(heading));
      if (!section)
        input.cursor().fail("part {} of the geometry has no {}", number, excerpt(heading));
      check_values(input, heading, section.mapped(), components);
    }
    if (has_values(sections)) fail("the values of part {} end early", number);
  }
  std::vector<Id> lacking;
  for (const auto& [number, part] : sizes.parts) {
    if (!seen.contains(number) && has_values(sections_of(part, association)))
      lacking.push_back(number);
  }
  if (seen.empty() && !has_shared && !lacking.empty())
    fail("the file ends early, before any values");
  return lacking;
}

void check_measured_variable(EnSightInput input, Id particles, int components) {
  input.skip_line();
  const Id count = particles * components;
  input.skip_lists(count, divide_rounding_up(count, reals_per_line), "the values");
}

}  // namespace sluice::io
