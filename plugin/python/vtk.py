"""Sluice's filters as VTK algorithms."""

from sluice._vtk_classes import (
    vtkSluiceContour,
    vtkSluiceFilter,
    vtkSluiceHistogram,
    vtkSluiceMergePoints,
    vtkSluiceOverrides,
    vtkSluicePipeline,
    vtkSluiceThreshold,
)

__all__ = [
    "disable_overrides",
    "enable_overrides",
    "vtkSluiceContour",
    "vtkSluiceFilter",
    "vtkSluiceHistogram",
    "vtkSluiceMergePoints",
    "vtkSluicePipeline",
    "vtkSluiceThreshold",
]


def enable_overrides() -> None:
    """Makes every vtkThreshold and vtkContourFilter that is made from now on one of Sluice's."""
    vtkSluiceOverrides.Enable()


def disable_overrides() -> None:
    """Undoes enable_overrides. The filters that were made meanwhile stay as they are."""
    vtkSluiceOverrides.Disable()


if __name__ == "__main__":
    import os
    import runpy
    import sys

    del sys.argv[0]
    if not sys.argv:
        sys.exit("usage: python -m sluice.vtk SCRIPT [ARGUMENT]...")
    sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
    enable_overrides()
    runpy.run_path(sys.argv[0], run_name="__main__")
