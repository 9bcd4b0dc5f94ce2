#pragma once

#include <sluice/data/field_choice.hpp>

#include <optional>

class vtkAbstractArray;
class vtkAlgorithm;
class vtkDataObject;
class vtkDataSet;
class vtkInformation;

// What the VTK classes need on top of the bridge.

namespace sluice::plugin {

/// Calls `work`, and turns what it throws into an error of the algorithm. Returns VTK's 1 or 0.
/// An abort is no error.
int reporting_errors(vtkAlgorithm* algorithm, FunctionRef<void()> work);

/// Passes progress on, and says whether the algorithm is to stop. Only for the executing thread.
bool advance(vtkAlgorithm* algorithm, double progress);

/// Calls `work` with its kernels reporting to the algorithm. False if Sluice refuses the data.
bool try_for(vtkAlgorithm* algorithm, FunctionRef<void()> work);

/// The input, with its arrays shared. As in VTK, its point ids are trusted. Throws Error.
Dataset borrow_input(vtkDataSet* input);

/// "point:NAME" or "cell:NAME" of one of the input's arrays; no value if it is neither.
std::optional<std::string> field_name(const Dataset& dataset, vtkDataSet* input,
                                      vtkAbstractArray* array);

/// Throws Error, which lists the arrays that there are, unless the input is empty or is one block.
void report_missing_array(vtkAlgorithm* algorithm, vtkDataSet* input);

/// Gives the points the type that vtkAlgorithm::DesiredOutputPrecision asks for. Throws Error if
/// they have been rounded more than that.
void set_precision(Dataset& result, const Dataset& input, int precision);

/// Fills `output`. Arrays get back the class that they had in `input`, such as vtkIdTypeArray.
void give_output(const Dataset& result, vtkDataSet* input, vtkDataSet* output);

/// Makes sure that the port's data is of a type such as VTK_POLY_DATA.
void provide_output(vtkInformation* port, int type);

}  // namespace sluice::plugin
