#include <sluice/io/common/messages.hpp>
#include <sluice/io/ensight/ensight_case.hpp>
#include <sluice/io/vtk/bridge.hpp>
#include <sluice/io/vtk/formats/session.hpp>
#include <sluice/io/vtk/formats/settle.hpp>
#include <sluice/io/vtk/reader/foam_case.hpp>
#include <sluice/io/vtk/reader/readers.hpp>

#include <vtkDataObject.h>
#include <vtkExodusIIReader.h>
#include <vtkGenericEnSightReader.h>
#include <vtkPOpenFOAMReader.h>

namespace sluice::io {
namespace {

namespace fs = std::filesystem;

/// VTK's reader of one format, with the checks that it lacks.
class Solver {
 public:
  virtual ~Solver() = default;

  virtual vtkAlgorithm* reader() const = 0;
  /// Checks the files of that time, and chooses the fields to read from them.
  virtual void prepare(double time, const ReadOptions& options) = 0;
  /// Throws Error if the reader has passed over something.
  virtual void confirm() const {}
};

class Exodus final : public Solver {
 public:
  explicit Exodus(const fs::path& path) {
    check_netcdf_length(path);
    reader_->SetFileName(path.c_str());
  }

  vtkAlgorithm* reader() const override { return reader_; }

  void prepare(double /*time*/, const ReadOptions& options) override {
    reader_->SetAllArrayStatus(vtkExodusIIReader::GLOBAL, 1);
    for (const Association association : {Association::point, Association::cell}) {
      const int kind = association == Association::point ? vtkExodusIIReader::NODAL
                                                         : vtkExodusIIReader::ELEM_BLOCK;
      for (int index = 0; index < reader_->GetNumberOfObjectArrays(kind); ++index) {
        const char* name = reader_->GetObjectArrayName(kind, index);
        reader_->SetObjectArrayStatus(kind, index,
                                      may_be_wanted(options.fields, association, name));
      }
    }
  }

 private:
  vtkNew<vtkExodusIIReader> reader_;
};

class EnSight final : public Solver {
 public:
  explicit EnSight(const fs::path& path) : case_(InputFile(path)) {
    reader_->SetCaseFileName(path.c_str());
  }

  vtkAlgorithm* reader() const override { return reader_; }

  void prepare(double time, const ReadOptions& options) override {
    reader_->ReadAllVariablesOff();
    select(reader_->GetPointDataArraySelection(), Association::point, options.fields);
    select(reader_->GetCellDataArraySelection(), Association::cell, options.fields);
    const auto wanted = std::bind_front(may_be_wanted, options.fields);
    case_.check(time, wanted, options.note, allow_time_for);
  }

 private:
  EnSightCase case_;
  vtkNew<vtkGenericEnSightReader> reader_;
};

class OpenFoam final : public Solver {
 public:
  explicit OpenFoam(const fs::path& path) : case_(path) {
    reader_->SetFileName(path.c_str());
    reader_->SetCaseType(case_.is_decomposed() ? vtkPOpenFOAMReader::DECOMPOSED_CASE
                                               : vtkPOpenFOAMReader::RECONSTRUCTED_CASE);
  }

  vtkAlgorithm* reader() const override { return reader_; }

  void prepare(double time, const ReadOptions& options) override {
    fields_ = case_.check_fields(time, options.fields);
    // A cell field gives the point field of its name too.
    for (int index = 0; index < reader_->GetNumberOfCellArrays(); ++index) {
      const char* name = reader_->GetCellArrayName(index);
      reader_->SetCellArrayStatus(name,
                                  may_be_wanted(options.fields, Association::cell, name) ||
                                      may_be_wanted(options.fields, Association::point, name));
    }
  }

  void confirm() const override {
    std::set<fs::path> lost = fields_;
    for (int index = 0; index < reader_->GetNumberOfCellArrays(); ++index)
      lost.erase(reader_->GetCellArrayName(index));
    for (const fs::path& field : lost) {
      if (!field.has_parent_path()) fail("the header of the field {} is damaged", field.native());
    }
  }

 private:
  FoamCase case_;
  std::set<fs::path> fields_;
  vtkNew<vtkPOpenFOAMReader> reader_;
};

std::unique_ptr<Solver> open_solver(VtkFormat format, const fs::path& path) {
  if (format == VtkFormat::exodus) return std::make_unique<Exodus>(fs::absolute(path));
  if (format == VtkFormat::ensight) return std::make_unique<EnSight>(fs::absolute(path));
  return std::make_unique<OpenFoam>(fs::absolute(path));
}

Warnings warnings_of(VtkFormat format) {
  return format == VtkFormat::ensight ? Warnings::fail : Warnings::remark;
}

}  // namespace

std::vector<double> solver_times(VtkFormat format, const fs::path& path) {
  VtkSession session(warnings_of(format));
  return session.inform(open_solver(format, path)->reader());
}

Block read_solver(VtkFormat format, const fs::path& path, const ReadOptions& options) {
  VtkSession session(warnings_of(format), options.note);
  const auto solver = open_solver(format, path);
  const std::vector<double> times = session.inform(solver->reader());
  const auto time = times.empty() ? std::nullopt : std::optional(times.at(options.step));
  solver->prepare(time.value_or(0), options);
  Block tree = block_from_vtk(session.update(solver->reader(), time), Lending::frozen);
  solver->confirm();
  if (tree.leaves().empty()) fail("the file holds no mesh");
  return tree;
}

}  // namespace sluice::io
