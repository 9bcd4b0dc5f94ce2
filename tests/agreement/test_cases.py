"""Tiny inputs with exact answers, which are model-labelled. Stock VTK reads each result."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import stock
from meshes import Mesh
from vtkmodules.vtkCommonDataModel import VTK_VERTEX

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text())


def corner_sets(data):
    def corners(cell):
        ids = data.GetCell(cell).GetPointIds()
        return sorted(data.GetPoint(ids.GetId(i)) for i in range(ids.GetNumberOfIds()))

    return [corners(cell) for cell in range(data.GetNumberOfCells())]


def input_cells_kept(mesh, source):
    """Finds each output cell among the input's by where its corners are."""
    originals = corner_sets(stock.read(source))
    return [originals.index(corners) for corners in corner_sets(mesh.data)]


def only(values):
    (value,) = np.unique(np.round(values, 9), axis=0)
    return value


def field(name):
    return lambda mesh: {**mesh.global_fields, **mesh.point_fields, **mesh.cell_fields}[
        name
    ].ravel()


MEASURES = {
    "points": lambda mesh: len(mesh.points),
    "vertices": lambda mesh: np.sum(mesh.types == VTK_VERTEX),
    "lines": lambda mesh: len(mesh.lines),
    "triangles": lambda mesh: len(mesh.triangles),
    "cell_type": lambda mesh: only(mesh.types),
    "cell_types": lambda mesh: mesh.types,
    "x": lambda mesh: mesh.points[:, 0],
    "bounds": lambda mesh: mesh.bounds,
    "nan_points": lambda mesh: np.isnan(mesh.points).sum(),
    "length": lambda mesh: mesh.length,
    "area": lambda mesh: mesh.areas.sum(),
    "zero_area": lambda mesh: np.sum(mesh.areas == 0),
    "normal": lambda mesh: only(mesh.area_vectors / mesh.areas[:, None]),
    "signed_volume": lambda mesh: mesh.signed_volume,
    "open_edges": lambda mesh: mesh.open_edges,
    "duplicate_triangles": lambda mesh: (
        len(mesh.triangles) - len(set(map(frozenset, mesh.triangles)))
    ),
    **{name: field(name) for name in ("f", "id", "cid", "vtkGhostType", "merge_map")},
}


def check_mesh(mesh, source, key, expected):
    if key == "input_cells_kept":
        assert input_cells_kept(mesh, source) == expected
    elif key == "connectivity":
        assert [cell.tolist() for cell in mesh.cells] == expected
    elif key == "cell_arrays":
        assert list(mesh.cell_fields) == expected
    elif key == "side_counts":
        assert Counter(f"{side:g}" for side in mesh.point_fields["side"].ravel()) == expected
    elif key == "undirected_segments":
        segments = mesh.points[mesh.lines][:, :, :2].tolist()
        assert sorted(map(sorted, segments)) == sorted(map(sorted, expected))
    else:
        assert np.asarray(MEASURES[key](mesh)).tolist() == pytest.approx(expected, abs=1e-6), key


def check_table(table, key, expected):
    edges = [*table["lower"], table["upper"][-1]]
    assert table["upper"] == edges[1:]
    derived = {
        "edges": edges,
        "counts": table["count"],
        "edges_strictly_increasing": edges == sorted(set(edges)),
    }
    assert {**table, **derived}[key] == expected, key


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(sluice, case):
    name, file, *options = case["command"].split()
    command = [name, FOLDER / file, *options]
    output = Path(options[-1])
    if causes := case["expected"].get("error"):
        message = sluice(*command, status=1)
        assert all(cause in message for cause in causes), message
        assert not output.exists()
        return

    sluice(*command)
    for key, expected in case["expected"].items():
        if name == "histogram":
            check_table(json.loads(output.read_text()), key, expected)
        else:
            check_mesh(Mesh(stock.read(output)), FOLDER / file, key, expected)
