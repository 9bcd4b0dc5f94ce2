#include <sluice/io/common/cursor.hpp>
#include <sluice/io/vtk/bridge.hpp>
#include <sluice/io/vtk/formats/readers.hpp>
#include <sluice/io/vtk/formats/session.hpp>

#include <vtkDataArraySelection.h>
#include <vtkExodusIIReader.h>
#include <vtkGenericEnSightReader.h>
#include <vtkHDFReader.h>
#include <vtkOBJReader.h>
#include <vtkOpenFOAMReader.h>

namespace sluice::io {
namespace {

namespace fs = std::filesystem;

/// The cache takes the arrays of one block for those of an earlier one, and then leaves them out.
struct UncachedHdfReader final : vtkHDFReader {
  static UncachedHdfReader* New() {
    auto* reader = new UncachedHdfReader;
    reader->InitializeObjectBase();
    reader->UseCache = false;
    return reader;
  }
};

template <class VtkReader>
vtkSmartPointer<vtkAlgorithm> reader_of(const fs::path& path) {
  auto reader = vtkSmartPointer<VtkReader>::New();
  reader->SetFileName(path.c_str());
  return reader;
}

vtkSmartPointer<vtkAlgorithm> make_reader(VtkFormat format, const fs::path& path) {
  if (format == VtkFormat::vtkhdf) return reader_of<UncachedHdfReader>(path);
  if (format == VtkFormat::obj) return reader_of<vtkOBJReader>(path);
  if (format == VtkFormat::openfoam) return reader_of<vtkOpenFOAMReader>(fs::absolute(path));
  if (format == VtkFormat::exodus) {
    check_netcdf_length(path);
    return reader_of<vtkExodusIIReader>(fs::absolute(path));
  }
  auto reader = vtkSmartPointer<vtkGenericEnSightReader>::New();
  reader->SetCaseFileName(fs::absolute(path).c_str());
  return reader;
}

bool is_wanted(const FieldNames& fields, Association association, const char* name) {
  // Which field is the default, or shapes the cells, is only known once they are read.
  const std::string_view text = name;
  return fields.contains(association, name) || fields.names->contains("") ||
         text == "HigherOrderDegrees" || text == "RationalWeights";
}

void select(vtkDataArraySelection* arrays, Association association, const FieldNames& fields) {
  for (int index = 0; index < arrays->GetNumberOfArrays(); ++index) {
    const char* name = arrays->GetArrayName(index);
    arrays->SetArraySetting(name, is_wanted(fields, association, name) ? 1 : 0);
  }
}

void select_fields(vtkAlgorithm* reader, const FieldNames& fields) {
  if (auto* hdf = vtkHDFReader::SafeDownCast(reader)) {
    select(hdf->GetPointDataArraySelection(), Association::point, fields);
    select(hdf->GetCellDataArraySelection(), Association::cell, fields);
    // It does not list the global fields of blocks.
    hdf->GetFieldDataArraySelection()->SetUnknownArraySetting(1);
  } else if (auto* ensight = vtkGenericEnSightReader::SafeDownCast(reader)) {
    ensight->ReadAllVariablesOff();
    select(ensight->GetPointDataArraySelection(), Association::point, fields);
    select(ensight->GetCellDataArraySelection(), Association::cell, fields);
  } else if (auto* foam = vtkOpenFOAMReader::SafeDownCast(reader)) {
    // A cell field gives the point field of its name too.
    for (int index = 0; index < foam->GetNumberOfCellArrays(); ++index) {
      const char* name = foam->GetCellArrayName(index);
      foam->SetCellArrayStatus(name, is_wanted(fields, Association::cell, name) ||
                                         is_wanted(fields, Association::point, name));
    }
  } else if (auto* exodus = vtkExodusIIReader::SafeDownCast(reader)) {
    exodus->SetAllArrayStatus(vtkExodusIIReader::GLOBAL, 1);
    for (const Association association : {Association::point, Association::cell}) {
      const int kind = association == Association::point ? vtkExodusIIReader::NODAL
                                                         : vtkExodusIIReader::ELEM_BLOCK;
      for (int index = 0; index < exodus->GetNumberOfObjectArrays(kind); ++index) {
        const char* name = exodus->GetObjectArrayName(kind, index);
        exodus->SetObjectArrayStatus(kind, index, is_wanted(fields, association, name));
      }
    }
  }
}

Warnings warnings_of(VtkFormat format) {
  return format == VtkFormat::ensight ? Warnings::fail : Warnings::remark;
}

}  // namespace

std::vector<double> mesh_times(VtkFormat format, const fs::path& path) {
  if (format == VtkFormat::ensight) check_ensight_lengths(path);
  VtkSession session(warnings_of(format));
  return session.inform(make_reader(format, path));
}

Block read_mesh(VtkFormat format, const fs::path& path, const ReadOptions& options) {
  VtkSession session(warnings_of(format), options.note);
  const auto reader = make_reader(format, path);
  const std::vector<double> times = session.inform(reader);
  select_fields(reader, options.fields);
  // Or vtkHDFReader repeats only part of its first pass, and forgets that blocks have steps.
  if (format == VtkFormat::vtkhdf) reader->Modified();
  const auto time = times.empty() ? std::nullopt : std::optional(times.at(options.step));
  Block tree = block_from_vtk(session.update(reader, time), Lending::frozen);
  const auto leaves = tree.leaves();
  if (format == VtkFormat::obj && leaves.at(0)->point_count() == 0 &&
      !std::ranges::all_of(split_words(InputFile(path).text(), "\r\n"),
                           [](std::string_view line) { return line.starts_with('#'); })) {
    fail("the file has no vertices, so it is no OBJ file");
  }
  for (Dataset* leaf : leaves) {
    // The reader adds this, which the file does not hold.
    if (format != VtkFormat::vtkhdf || !time) break;
    std::erase_if(leaf->global_fields, [](const Field& field) { return field.name == "Time"; });
  }
  if (leaves.empty() && format != VtkFormat::vtkhdf) fail("the file holds no mesh");
  return tree;
}

}  // namespace sluice::io
