#include <sluice/data/host_arrays.hpp>
#include <sluice/data/validate.hpp>
#include <sluice/io/common/hexahedra.hpp>
#include <sluice/io/common/numbers.hpp>
#include <sluice/io/legacy/legacy.hpp>
#include <sluice/io/legacy/legacy_dataset.hpp>

namespace sluice::io {
namespace {

constexpr int deepest_nesting = 64;

struct Header {
  double version;
  std::string_view title;
  bool is_binary = false;
};

/// Reads as far as the word that says ASCII or BINARY.
Header read_header(Cursor& cursor) {
  cursor.word();
  const auto words = split_words(cursor.line());
  Header header{words.empty() ? 0 : parse_number<double>(words.back()).value_or(0),
                trimmed(cursor.line())};
  header.is_binary = cursor.take("BINARY");
  // Removing blank lines takes an empty title with it.
  if (header.is_binary || cursor.take("ASCII") || equal_ignoring_case(header.title, "ASCII"))
    return header;
  const std::string_view found = cursor.word();
  if (found.empty()) cursor.fail("the file ends early, within its header");
  cursor.fail("expected ASCII or BINARY, not {}", excerpt(found));
}

/// Turns the hexahedra and quads that our writer put in place of voxels and pixels back into those.
void undo_stand_ins(Dataset& dataset, std::string_view title) {
  auto* mesh = std::get_if<Mesh>(&dataset.geometry);
  if (mesh == nullptr || mesh->is_surface || mesh->cells.count == 0) return;
  for (const Retyping change :
       {Retyping{CellType::voxel, CellType::hexahedron}, {CellType::pixel, CellType::quad}}) {
    if (title.find(title_mark(change)) == std::string_view::npos) continue;
    validate(dataset);
    const std::array back{Retyping{change.to, change.from}};
    Cells& cells = mesh->cells;
    reorder_corners(cells, back, 0, cells.connectivity.size(),
                    bytes_for_writing(cells.connectivity));
    cells = with_types(cells, back);
  }
}

/// The blocks of a collection are kept as a flat list, without the tree that may describe them.
void skip_assembly(LegacyInput& input) {
  if (!input.take("DATAASSEMBLY") || input.count("the number of assemblies") == 0) return;
  const LegacyArray assembly{
      .what = "the assembly", .kind = LegacyArray::Kind::strings, .count = 1};
  input.end_heading(assembly);
  input.skip(assembly);
}

Block read_block(Cursor& cursor, const ReadOptions& options, int depth);

/// Each child is a whole file of its own, between CHILD and ENDCHILD.
Block read_children(LegacyInput& input, const ReadOptions& options, int depth) {
  if (depth == deepest_nesting) input.fail("blocks are nested more than {} deep", deepest_nesting);
  Block tree;
  input.expect("CHILDREN");
  for (Id left = input.count("the number of blocks"); left > 0; --left) {
    input.expect("CHILD");
    const bool is_empty = input.word() == "-1";
    const std::string_view label = trimmed(input.line());
    Block& child =
        tree.children.emplace_back(is_empty ? Block() : read_block(input, options, depth + 1));
    if (label.starts_with('[') && label.ends_with(']'))
      child.name = label.substr(1, label.size() - 2);
    input.expect("ENDCHILD");
  }
  skip_assembly(input);
  for (const Field& field : input.take("FIELD") ? read_legacy_fields(input, options) : Fields()) {
    for (Dataset* leaf : tree.leaves()) {
      if (find_field(leaf->global_fields, field.name) == nullptr)
        leaf->global_fields.push_back(field);
    }
  }
  return tree;
}

Block read_block(Cursor& cursor, const ReadOptions& options, int depth) {
  const Header header = read_header(cursor);
  LegacyInput input(cursor, header.is_binary);
  if (input.keyword() != "dataset") input.fail("expected DATASET");
  const std::string kind = input.keyword();
  Block block;
  if (kind == "multiblock" || kind == "multipiece" || kind.starts_with("partitioned")) {
    block = read_children(input, options, depth);
  } else {
    Dataset& dataset = block.dataset.emplace(read_legacy_dataset(input, kind, options));
    if (header.version < 5.1) renumber_old_hexahedra(dataset);
    undo_stand_ins(dataset, header.title);
  }
  cursor = static_cast<const Cursor&>(input);
  return block;
}

}  // namespace

Block read_legacy(const InputFile& file, const ReadOptions& options) {
  Cursor cursor(file, file.text());
  Block tree = read_block(cursor, options, 0);
  if (const std::string_view word = cursor.word(); !word.empty()) {
    cursor.fail("{} is no keyword that can stand here", excerpt(word));
  }
  return tree;
}

}  // namespace sluice::io
