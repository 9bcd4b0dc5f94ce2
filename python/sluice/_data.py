"""Results: datasets and tables, whose arrays are views."""

from __future__ import annotations

import copyreg
import importlib
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from . import _core
from ._arrays import DeviceArray
from ._errors import Error, UsageError

if TYPE_CHECKING:
    from types import ModuleType

    from numpy.typing import NDArray


def vtk_bridge() -> ModuleType:
    # Python's VTK comes first, so that the bridge uses that one and finds its classes.
    importlib.import_module("vtkmodules.vtkCommonDataModel")
    try:
        return importlib.import_module("sluice._vtk_bridge")
    except ModuleNotFoundError:
        raise ImportError("this Sluice was built without VTK") from None


class Result:
    _data: _core.Data

    def to_vtk(self) -> Any:
        """A VTK object that shares the arrays."""
        return vtk_bridge().to_vtk(self._data.exposed())

    def to_pyvista(self) -> Any:
        """A PyVista object that shares the arrays."""
        return importlib.import_module("pyvista").wrap(self.to_vtk())


def _view(values: _core.Array, width: int | None, device: str | None) -> Any:
    """In rows of `width` values, or flat."""
    shape = (values.size,) if width is None else (values.size // max(width, 1), width)
    return values.numpy().reshape(shape) if device is None else DeviceArray(values, shape, device)


class _Fields[A](Mapping[str, A]):
    """Fields by name. Each is brought from its device only when it is asked for."""

    def __init__(self, fields: list[_core.Field], device: str | None) -> None:
        self._fields = {field[0]: field for field in fields}
        self._device = device

    def __getitem__(self, name: str) -> Any:
        if name not in self._fields:
            raise KeyError(f"no field is named {name!r}; the fields are {list(self)}")
        _, values, components, _, _, strings = self._fields[name]
        width = components if components > 1 else None
        if strings is None:
            return _view(values, width, self._device)
        import numpy as np

        return np.array(strings, dtype=str)[_view(values, width, None)]

    def __contains__(self, name: object) -> bool:
        return name in self._fields

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __repr__(self) -> str:
        return f"<fields {', '.join(self)}>"


class Arrays[A]:
    """The arrays of one dataset. Those that a grid only implies are made when asked for."""

    __module__ = "sluice"

    def __init__(self, data: _core.Data, device: str | None = None) -> None:
        self._data = data
        self._device = device

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._data, self._device)

    @cached_property
    def _parts(self) -> dict[str, Any]:
        return self._data.describe()

    def _part(self, key: str, what: str) -> Any:
        kind = self._parts["kind"]
        if kind == "blocks":
            raise Error(f"the data is a tree of blocks; take the {what} of one of its leaves()")
        if key not in self._parts:
            raise Error(f"a dataset of the kind {kind} has no {what}")
        return self._parts[key]

    def _geometry(self, name: str) -> _core.Array:
        self._part("kind", name)
        if name not in self._parts:
            self._parts[name] = self._data.spell_out(name)
        return cast("_core.Array", self._parts[name])

    def _view(self, name: str, width: int | None = None) -> A:
        return cast("A", _view(self._geometry(name), width, self._device))

    @property
    def points(self) -> A:
        """x, y and z of each point."""
        return self._view("points", 3)

    @property
    def cells(self) -> A:
        """A row of point ids for each cell, where all cells have one type and size."""
        ids = self._geometry("connectivity")
        if "cell_size" not in self._parts and "size" not in self._parts:
            raise Error("the cells differ in type or size; use connectivity and offsets")
        return self._view("connectivity", ids.size // max(self._data.counts()[1], 1))

    @property
    def connectivity(self) -> A:
        """The point ids of cell after cell."""
        return self._view("connectivity")

    @property
    def offsets(self) -> A:
        """Where each cell begins in `connectivity`, and where the last ends."""
        return self._view("offsets")

    @property
    def cell_types(self) -> A:
        """VTK's number for each cell's type."""
        return self._view("cell_types")

    @property
    def point_data(self) -> Mapping[str, A]:
        return _Fields(self._part("point_fields", "point_data"), self._device)

    @property
    def cell_data(self) -> Mapping[str, A]:
        return _Fields(self._part("cell_fields", "cell_data"), self._device)

    @property
    def field_data(self) -> Mapping[str, A]:
        """The fields that describe the dataset as a whole."""
        return _Fields(self._part("global_fields", "field_data"), self._device)


class Dataset(Arrays["NDArray[Any]"], Result):
    """A mesh or a grid, or a tree of them. Its arrays are read-only NumPy views."""

    __module__ = "sluice"

    @property
    def kind(self) -> str:
        """image, rectilinear, curvilinear, surface, unstructured or blocks."""
        return str(self._parts["kind"])

    @property
    def name(self) -> str:
        """Its name as a block of a tree."""
        return str(self._parts["name"])

    @property
    def n_points(self) -> int:
        return self._data.counts()[0]

    @property
    def n_cells(self) -> int:
        return self._data.counts()[1]

    @property
    def dimensions(self) -> tuple[int, ...]:
        """A grid's number of points along x, y and z. Its fields run along x first."""
        return tuple(self._part("size", "dimensions"))

    @property
    def extent(self) -> tuple[int, ...]:
        """A grid's first and last index along x, then y, then z."""
        axes = zip(self._part("first", "extent"), self.dimensions, strict=True)
        return tuple(index for first, size in axes for index in (first, first + size - 1))

    @property
    def origin(self) -> tuple[float, ...]:
        """Where an image's index (0, 0, 0) lies."""
        return tuple(self._part("origin", "origin"))

    @property
    def spacing(self) -> tuple[float, ...]:
        return tuple(self._part("spacing", "spacing"))

    @property
    def direction(self) -> tuple[tuple[float, ...], ...]:
        """The rows of the matrix that turns an image's axes."""
        matrix = self._part("direction", "direction")
        return tuple(tuple(matrix[row : row + 3]) for row in (0, 3, 6))

    @cached_property
    def blocks(self) -> tuple[Dataset, ...]:
        """The children of a tree. An empty place is a tree that has none."""
        return tuple(Dataset(child) for child in self._parts.get("blocks", ()))

    def leaves(self) -> list[Dataset]:
        """The datasets of the whole tree, depth first; or just this one."""
        if self.kind != "blocks":
            return [self]
        return [leaf for block in self.blocks for leaf in block.leaves()]

    def on(self, device: str) -> Arrays[DeviceArray]:
        """The same arrays on "cuda" or "cpu", for DLPack. They move there if need be."""
        if device not in ("cpu", "cuda"):
            raise UsageError(f"arrays are shared on cpu or cuda, not on {device!r}")
        return Arrays(self._data, device)

    def __repr__(self) -> str:
        counts = f"{self.n_points:,} points, {self.n_cells:,} cells"
        if self.kind == "blocks":
            return f"<sluice.Dataset: {len(self.leaves())} blocks, {counts}>"
        fields = ", ".join([*self.point_data, *self.cell_data]) or "none"
        return f"<sluice.Dataset: {self.kind}, {counts}; fields: {fields}>"


class Table(_Fields["NDArray[Any]"], Result):
    """Columns by name, as read-only NumPy views."""

    __module__ = "sluice"

    def __init__(self, data: _core.Data) -> None:
        parts = data.describe()
        super().__init__(parts["columns"], None)
        self._data = data
        self._attributes: Mapping[str, NDArray[Any]] = _Fields(parts["attributes"], None)

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self._data,)

    @property
    def n_rows(self) -> int:
        return self._data.counts()[2]

    @property
    def attributes(self) -> dict[str, Any]:
        """The values that describe the table as a whole."""
        return {name: values[0].tolist() for name, values in self._attributes.items()}

    def __repr__(self) -> str:
        return f"<sluice.Table: {self.n_rows:,} rows; columns: {', '.join(self)}>"


def _unpickle(parts: dict[str, Any]) -> _core.Data:
    return _core.assemble(parts)


copyreg.pickle(_core.Data, lambda data: (_unpickle, (data.describe(),)))
