#pragma once

#include <sluice/data/table.hpp>
#include <sluice/render/camera.hpp>

namespace sluice::gui {

Vector position_of(const Geometry& geometry, Id point);
CellType type_of_cell(const Geometry& geometry, Id cell);
/// At most `most` of the cell's points.
std::vector<Id> points_of_cell(const Geometry& geometry, Id cell, Id most);

/// The points or cells of a dataset, or a table, as text. Nothing is read until it is asked for.
class Rows {
 public:
  struct Column {
    /// What the column is a part of, as in VEL, and its heading, as in VEL x.
    std::string group;
    std::string heading;
    std::function<std::string(Id row)> text;
    /// How many letters are usually enough.
    int letters = 12;
  };

  Rows() = default;
  explicit Rows(const Table& table);
  Rows(const Dataset& dataset, Association association);

  Id count = 0;
  std::vector<Column> columns;

 private:
  void add(const Fields& fields);
};

}  // namespace sluice::gui
