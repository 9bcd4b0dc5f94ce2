"""The main job through an installed Python package, which lies within the folder that is named."""

import json
import sys
from pathlib import Path

import sluice

assert Path(sluice.__file__).is_relative_to(sys.argv[1]), sluice.__file__

expected = json.loads(Path("output/surface.json").read_text())

surface = sluice.read("gyroid.vti").contour(values=[0.5])
assert surface.compute().points.shape == (expected["points"], 3)
assert surface.to_vtk().GetNumberOfCells() == expected["cells"]

stock_like = sluice.vtk.vtkSluiceContour()
stock_like.SetInputDataObject(sluice.read("gyroid.vti").to_vtk())
stock_like.SetValue(0, 0.5)
stock_like.Update()
assert stock_like.GetOutput().GetNumberOfPoints() == expected["points"]
