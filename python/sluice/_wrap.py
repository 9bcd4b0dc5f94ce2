"""Nodes of data that is in memory already."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from . import _core
from ._arrays import borrow, is_on_gpu, on_host
from ._data import Dataset, Table, vtk_bridge
from ._errors import UsageError
from ._filters import MeshNode

type _Named = Mapping[str, Any]

_NO_ROLE = 0
_TYPES_BY_SIZE = {1: "vertex", 2: "line", 3: "triangle", 8: "hexahedron"}


class _Supply:
    """Looks at the caller's objects anew for each run, unless they are frozen."""

    def __init__(self, load: Callable[[bool], _core.Data], is_frozen: bool) -> None:
        self._load = load
        self._is_frozen = is_frozen
        self._frozen: _core.Data | None = None

    def __call__(self) -> _core.Data:
        data = self._frozen or self._load(self._is_frozen)
        if self._is_frozen:
            self._frozen = data
        return data

    def __reduce__(self) -> tuple[Any, ...]:
        return _Supply, (self._load, self._is_frozen)


def _node(load: Callable[..., _core.Data], frozen: bool, *arguments: object) -> MeshNode:
    return MeshNode("data", _Supply(partial(load, *arguments), frozen))


def wrap(
    data: Any,
    *,
    frozen: bool = False,
    origin: Iterable[float] | None = None,
    spacing: Iterable[float] | float | None = None,
) -> MeshNode:
    """A node of a VTK or PyVista object, a `Dataset`, or an image given as arrays.

    The memory is borrowed, and each run sees it as it is by then.

    Args:
        data: For an image, the field `f` as one array, or a dict of fields. An array is indexed
            [z, y, x], [y, x], [x] or [z, y, x, component], and is NumPy's or any with DLPack.
        frozen: Promises that the data will not change, so that results, indexes and copies on the
            GPU can be kept.
        origin: An image's first point, as x, y, z.
        spacing: The distance between an image's points, or that along x, y and z.
    """
    is_vtk = hasattr(data, "IsA") and data.IsA("vtkDataObject")
    if is_vtk or isinstance(data, Dataset):
        if origin is not None or spacing is not None:
            raise UsageError("origin and spacing are for arrays; this data has its own geometry")
        return _node(_from_vtk, frozen, data) if is_vtk else _node(_as_it_is, frozen, data._data)
    fields = dict(data) if isinstance(data, Mapping) else {"f": data}
    if isinstance(data, Table) or not fields or not all(map(_is_array, fields.values())):
        raise TypeError(
            f"wrap takes a dataset, an array or a dict of arrays, not this {type(data).__name__}"
        )
    return _node(
        _image, frozen, fields, _triple("origin", origin, 0), _triple("spacing", spacing, 1)
    )


def wrap_mesh(
    points: Any,
    cells: Any = None,
    cell_type: Any = None,
    *,
    offsets: Any = None,
    point_data: _Named | None = None,
    cell_data: _Named | None = None,
    frozen: bool = False,
) -> MeshNode:
    """A node of a mesh given as arrays, which are borrowed as in `wrap`.

    Args:
        points: x, y and z of each point.
        cells: A row of point ids for each cell; by default the points are a cloud.
        cell_type: A name such as "tetrahedron", or VTK's number. Rows of 1, 2, 3 and 8 ids are
            vertices, lines, triangles and hexahedra by default.
        offsets: For cells that differ: where each begins in `cells`, which is then flat, and where
            the last ends. `cell_type` is then an array of VTK's numbers.
        point_data: Fields with a value or a row for each point.
        cell_data: The same for each cell.
    """
    if offsets is not None and (cells is None or not _is_array(cell_type)):
        raise UsageError("offsets need cells, and an array of cell types as cell_type")
    fields = dict(point_data or {}), dict(cell_data or {})
    return _node(_mesh, frozen, points, cells, cell_type, offsets, *fields)


def _is_array(value: object) -> bool:
    return isinstance(value, list | tuple | memoryview) or any(
        hasattr(value, protocol) for protocol in ("__array__", "__dlpack__")
    )


def _triple(name: str, given: Any, default: float) -> list[float]:
    """Axes that an image of fewer dimensions lacks may be left out."""
    if not isinstance(given, Iterable):
        return [float(default if given is None else given)] * 3
    numbers = [float(number) for number in given]
    if not 1 <= len(numbers) <= 3:
        raise UsageError(f"{name} takes x, y and z, not {len(numbers)} numbers")
    return numbers + [default] * (3 - len(numbers))


def _as_it_is(data: _core.Data, is_frozen: bool) -> _core.Data:
    return data


def _from_vtk(data: Any, is_frozen: bool) -> _core.Data:
    block: _core.Block = vtk_bridge().from_vtk(data, is_frozen)
    return block.held()


def _field(name: str, array: Any, axes: int, is_frozen: bool) -> tuple[_core.Field, list[int]]:
    """Also returns the lengths of the first `axes` axes. Further axes are components."""
    strings = None
    if not is_on_gpu(array):
        array = on_host(array)
        if array.dtype.kind in "UT":
            import numpy as np

            strings = array.ravel().tolist()
            array = np.arange(array.size, dtype=np.int32).reshape(array.shape)
    values, shape = borrow(array, is_frozen)
    return (name, values, math.prod(shape[axes:]), _NO_ROLE, [], strings), shape[:axes]


def _dataset(point_fields: list[_core.Field], **parts: object) -> _core.Data:
    return _core.assemble(
        {"name": "", "point_fields": point_fields, "cell_fields": [], "global_fields": [], **parts}
    )


def _image(
    arrays: _Named, origin: list[float], spacing: list[float], is_frozen: bool
) -> _core.Data:
    fields = [_field(name, array, 3, is_frozen) for name, array in arrays.items()]
    shapes = {field[0]: tuple(shape) for field, shape in fields}
    if len(set(shapes.values())) > 1:
        raise UsageError(f"the fields of an image differ in shape: {shapes}")
    return _dataset(
        [field for field, _ in fields],
        kind="image",
        size=[*reversed(fields[0][1]), 1, 1, 1],
        first=(0, 0, 0),
        origin=origin,
        spacing=spacing,
        direction=(1, 0, 0, 0, 1, 0, 0, 0, 1),
    )


def _cell_type_number(given: Any, size: int) -> int:
    numbers = {name.replace(" ", "_"): number for name, number in _core.cell_type_numbers().items()}
    if given is None and size not in _TYPES_BY_SIZE:
        raise UsageError(f"cells of {size} points need a cell_type, such as quad or tetrahedron")
    chosen = _TYPES_BY_SIZE[size] if given is None else given
    number = numbers.get(chosen) if isinstance(chosen, str) else int(chosen)
    if number is None or number not in numbers.values():
        raise UsageError(f"no cell type is {given!r}; the choices are {', '.join(numbers)}")
    return number


def _cells(cells: Any, cell_type: Any, offsets: Any, is_frozen: bool) -> dict[str, object]:
    if cells is None:
        return {"kind": "surface", "cell_size": 0}
    ids, shape = borrow(cells, is_frozen)
    if offsets is not None:
        return {
            "kind": "unstructured",
            "connectivity": ids,
            "offsets": borrow(offsets, is_frozen)[0],
            "cell_types": borrow(cell_type, is_frozen)[0],
        }
    if len(shape) != 2:
        raise UsageError(f"cells has the shape {tuple(shape)}; give a row for each, or offsets")
    if shape[0] == 0:
        return _cells(None, None, None, is_frozen)
    number = _cell_type_number(cell_type, shape[1])
    kind = "surface" if _core.is_surface_type(number) else "unstructured"
    return {"kind": kind, "connectivity": ids, "cell_type": number, "cell_size": shape[1]}


def _mesh(
    points: Any,
    cells: Any,
    cell_type: Any,
    offsets: Any,
    point_data: _Named,
    cell_data: _Named,
    is_frozen: bool,
) -> _core.Data:
    coordinates, shape = borrow(points, is_frozen)
    if len(shape) != 2 or shape[1] != 3:
        raise UsageError(f"points has the shape {tuple(shape)}; give a row of x, y and z for each")
    point_fields, cell_fields = (
        [_field(name, array, 1, is_frozen)[0] for name, array in arrays.items()]
        for arrays in (point_data, cell_data)
    )
    parts = _cells(cells, cell_type, offsets, is_frozen)
    return _dataset(point_fields, points=coordinates, cell_fields=cell_fields, **parts)
