"""Times the filters through Python, beside their C++ functions and VTK's stock filters.

All run in one process, on the same arrays, in turns, with nothing cached.
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import _direct_calls
import numpy as np
import sluice
from sluice._data import vtk_bridge
from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkFiltersCore import (
    vtkContour3DLinearGrid,
    vtkFlyingEdges3D,
    vtkStaticCleanPolyData,
    vtkThreshold,
)
from vtkmodules.vtkImagingStatistics import vtkImageHistogram

PARAMETERS: dict[str, dict[str, Any]] = {
    "contour": {"values": 0.1, "carry": "none", "index": "off"},
    "threshold": {"min": 0.8, "max": 2, "index": "off"},
    "merge_points": {},
    "histogram": {"bins": 256},
}


@dataclass
class Job:
    name: str
    filter: str
    make_input: Callable[[], Any]
    make_stock: Callable[[Any], Any]


def generated(**parameters: Any) -> Any:
    return sluice.generate(**parameters)  # type: ignore[attr-defined, unused-ignore]


def image(size: int) -> Any:
    return generated(size=size).to_vtk()


def tets(size: int) -> Any:
    return generated(size=size, cells="tetrahedra").to_vtk()


def soup(size: int) -> Any:
    surface = generated(size=size, periods=max(size / 64, 2)).contour(values=0.1).compute()
    points = surface.points[surface.connectivity]
    return sluice.wrap_mesh(points, np.arange(len(points), dtype=np.int32).reshape(-1, 3)).to_vtk()


def stock_contour(data: Any) -> Any:
    stock: Any = vtkFlyingEdges3D() if data.IsA("vtkImageData") else vtkContour3DLinearGrid()
    stock.SetValue(0, 0.1)
    stock.ComputeScalarsOff()
    stock.ComputeNormalsOff()
    stock.InterpolateAttributesOff()
    return stock


def stock_threshold(data: Any) -> Any:
    stock = vtkThreshold()
    stock.SetLowerThreshold(0.8)
    stock.SetUpperThreshold(2)
    return stock


def stock_merge(data: Any) -> Any:
    stock = vtkStaticCleanPolyData()
    stock.ConvertPolysToLinesOff()
    stock.ConvertLinesToPointsOff()
    return stock


def stock_histogram(data: Any) -> Any:
    values = data.GetPointData().GetScalars()
    values.Modified()  # An array remembers its range until it changes.
    least, most = values.GetRange()
    stock = vtkImageHistogram()
    stock.GenerateHistogramImageOff()
    stock.SetNumberOfBins(256)
    stock.SetBinSpacing((most - least) / 256)
    stock.SetBinOrigin(least + (most - least) / 512)
    return stock


def jobs(size: int) -> Iterator[Job]:
    yield Job(f"contour, {size}^3", "contour", partial(image, size), stock_contour)
    yield Job(f"threshold, {size}^3", "threshold", partial(image, size), stock_threshold)
    yield Job(f"histogram, {size}^3", "histogram", partial(image, size), stock_histogram)
    yield Job(f"merge points, {size}^3", "merge_points", partial(soup, size), stock_merge)
    edge = size // 2
    yield Job(f"contour, {edge}^3 in tets", "contour", partial(tets, edge), stock_contour)


def milliseconds(call: Callable[[], object]) -> float:
    sluice.clear_cache()
    start = time.perf_counter()
    result = call()
    taken = time.perf_counter() - start
    del result
    return 1000 * taken


def medians(calls: list[Callable[[], object]], runs: int) -> list[float]:
    """After a warm-up, which is all that work of seconds gets."""
    first = [milliseconds(call) for call in calls]
    if min(first) > 2000:
        return first
    rounds = [list(map(milliseconds, calls)) for _ in range(runs * (15 if max(first) < 5 else 1))]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def measure(job: Job, runs: int, with_stock: bool) -> str:
    data = job.make_input()
    frozen = sluice.wrap(data, frozen=True)

    def applied(node: Any) -> Any:
        return getattr(node, job.filter)(**PARAMETERS[job.filter])

    def between_vtk_objects() -> object:
        result = applied(sluice.wrap(data)).compute(device="cpu")
        return result.to_vtk() if isinstance(result, sluice.Dataset) else result

    def stock() -> object:
        algorithm = job.make_stock(data)
        algorithm.SetInputDataObject(data)
        algorithm.Update()
        return algorithm

    direct = partial(getattr(_direct_calls, job.filter), vtk_bridge().from_vtk(data, True))
    cpp, python, vtk = medians(
        [direct, lambda: applied(frozen).compute(device="cpu"), between_vtk_objects], runs
    )
    cells = [job.name, f"{cpp:.3g}"]
    cells += [f"{taken:.3g} ({taken / cpp - 1:+.0%})" for taken in (python, vtk)]
    if with_stock:
        [peer] = medians([stock], min(runs, 3))
        cells += [job.make_stock(data).GetClassName(), f"{peer:,.3f}", f"{peer / vtk:.1f}x"]
    return f"| {' | '.join(cells)} |"


def import_milliseconds(runs: int) -> float:
    script = "import time; t = time.perf_counter(); import sluice; print(time.perf_counter() - t)"
    command = [sys.executable, "-c", script]
    return 1000 * statistics.median(float(subprocess.check_output(command)) for _ in range(runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="*", help="run the jobs whose names hold one of these")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    vtkSMPTools.SetBackend("TBB")
    print(f"`import sluice` takes {import_milliseconds(options.runs):.0f} ms. In milliseconds:\n")
    print("| Job | C++ | Python | Python, VTK in and out | Stock filter | Its time | Ratio |")
    print("|---|--:|--:|--:|---|--:|--:|")
    for job in [*jobs(32), *jobs(512)]:
        if any(text in job.name for text in options.texts or [""]):
            print(measure(job, options.runs, not options.no_peer), flush=True)


if __name__ == "__main__":
    main()
