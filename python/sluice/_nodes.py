"""Nodes, which describe work, and running them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Self

from . import _core
from ._data import Dataset, Result, Table
from ._declarations import default_of, python_name
from ._errors import UsageError, warn

# By the name of the node's type. `define_filters` fills it.
DECLARATIONS: dict[str, _core.Declaration] = {}


class NodeReport(NamedTuple):
    """What one node did in a run."""

    name: str
    type: str
    device: str
    seconds: float
    cached: bool
    notes: list[str]


def _plain(key: str, value: Any, is_item: bool = False) -> _core.Value:
    """As the engine takes it, and safe from later changes to a list."""
    if isinstance(value, os.PathLike | bytes):
        return os.fsdecode(value)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, int | float | str):
        return value
    if is_item or not isinstance(value, Iterable) or isinstance(value, Mapping):
        wanted = "a flat list of numbers or text" if is_item else "a number, text or a list"
        raise TypeError(f"{key} takes {wanted}, not {type(value).__name__}")
    return [_plain(key, item, is_item=True) for item in _row_after_row(list(value))]


def _row_after_row(items: list[Any]) -> list[Any]:
    """Flattens a square matrix. Other nested lists could mean several things."""
    if all(isinstance(row, list | tuple) and len(row) == len(items) > 2 for row in items):
        return [item for row in items for item in row]
    return items


def _settings(given: Mapping[str, object]) -> _core.Settings:
    return {key: _plain(key, value) for key, value in given.items() if value is not None}


def _setting(parameter: _core.Parameter, value: object) -> _core.Value | None:
    """None for the default."""
    if value is None:
        return None
    plain = _plain(parameter["name"], value)
    if parameter["kind"] == "path" and isinstance(plain, str) and plain:
        # The node may run after the working folder has changed.
        return plain if os.path.isabs(plain) else os.path.join(os.getcwd(), plain)
    return None if plain == default_of(parameter) and not parameter["is_required"] else plain


def _feeders(port: _core.Port, value: Any) -> list[Node]:
    nodes = [] if value is None else list(value) if isinstance(value, list | tuple) else [value]
    for node in nodes:
        if not isinstance(node, Node):
            raise TypeError(
                f"{port['name']} takes a node, not {type(node).__name__}; sluice.wrap makes one"
            )
    return nodes


def _reports(reports: list[_core.Report]) -> list[NodeReport]:
    for name, *_, notes in reports:
        for note in notes:
            warn(f"{name}: {note}")
    return [NodeReport(*report) for report in reports]


class Node:
    """A step of a pipeline. Nothing runs until a result is asked for, or written.

    Attributes:
        type: The filter's name, as on the command line.
        name: What errors, reports and `group` call it.
        report: What each node did in the last run that this one was asked for.
    """

    __module__ = "sluice"

    def __init__(self, type: str, supply: Callable[[], _core.Data] | None = None) -> None:
        self.type = type
        self.name = type
        self.report: list[NodeReport] = []
        self._supply = supply
        self._settings: _core.Settings = {}
        self._inputs: dict[str, list[Node]] = {}

    def named(self, name: str) -> Self:
        """Gives the node a name, and returns it."""
        self.name = name
        return self

    def set(self, **parameters: Any) -> Self:
        """Changes parameters, and returns the node. None restores a default.

        What is upstream does not run again, and what is downstream does when it is next needed.
        """
        if self._supply is not None:
            raise UsageError("wrapped data has no parameters")
        declared = DECLARATIONS[self.type]
        entries = (*declared["inputs"], *declared["parameters"])
        names = {python_name(entry["name"]): entry["name"] for entry in entries}
        self._change({names.get(key, key): value for key, value in parameters.items()})
        return self

    @property
    def parameters(self) -> dict[str, Any]:
        """Those that differ from their defaults."""
        return {python_name(key): _plain(key, value) for key, value in self._settings.items()}

    @property
    def times(self) -> list[float]:
        """The time of each step of a series; empty if the data is none."""
        return _core.times(self._graph())

    def save_pipeline(self, path: str | os.PathLike[str]) -> None:
        """Writes this node and those that feed it as a pipeline file."""
        _core.save_pipeline(self._graph(), os.fsdecode(path))

    def __repr__(self) -> str:
        parameters = ", ".join(f"{key}={value!r}" for key, value in self.parameters.items())
        return f"<sluice node {python_name(self.type)}({parameters})>"

    def _change(self, given: dict[str, Any]) -> None:
        """Leaves the node as it was if anything is wrong."""
        declared = DECLARATIONS[self.type]
        inputs = dict(self._inputs)
        for port in declared["inputs"]:
            if port["name"] in given:
                inputs[port["name"]] = _feeders(port, given.pop(port["name"]))
        changed: dict[str, Any] = dict(self._settings)
        for parameter in declared["parameters"]:
            if parameter["name"] in given:
                changed[parameter["name"]] = _setting(parameter, given.pop(parameter["name"]))
        settings = {key: value for key, value in changed.items() if value is not None}
        # What is left of `given` is unknown, and the check says so.
        _core.check_node(self.type, settings | dict.fromkeys(given, ""))
        self._inputs, self._settings = inputs, settings

    def _upstream(self) -> list[Node]:
        """Each node after those that feed it, without recursion: a chain may be long."""
        ordered: list[Node] = []
        seen: set[Node] = set()
        pending: list[tuple[Node, bool]] = [(self, False)]
        while pending:
            node, has_inputs_listed = pending.pop()
            if has_inputs_listed:
                ordered.append(node)
            elif node not in seen:
                seen.add(node)
                pending.append((node, True))
                feeders = [feeder for nodes in node._inputs.values() for feeder in nodes]
                pending += [(feeder, False) for feeder in reversed(feeders)]
        return ordered

    def _graph(self) -> list[_core.GraphNode]:
        names = _unique_names(self._upstream())
        graph: list[_core.GraphNode] = []
        for node, name in names.items():
            settings = dict(node._settings)
            for port, feeders in node._inputs.items():
                if feeders:
                    listed: list[_core.Value] = [names[feeder] for feeder in feeders]
                    settings[port] = listed if len(listed) > 1 else listed[0]
            graph.append((name, node.type, settings, node._supply() if node._supply else None))
        return graph

    def _run(self, options: Mapping[str, object]) -> Any:
        data, reports = _core.run(self._graph(), _settings(options))
        self.report = _reports(reports)
        return data


def _unique_names(nodes: list[Node]) -> dict[Node, str]:
    """contour, contour2, contour3..."""
    wanted = {node.name for node in nodes}
    uses: dict[str, int] = {}
    names = {}
    for node in nodes:
        name = node.name
        while name in uses or (name != node.name and name in wanted):
            uses[node.name] += 1
            name = f"{node.name}{uses[node.name]}"
        uses[name] = 1
        names[node] = name
    return names


class _Output[R: Result](Node):
    _result: Callable[[_core.Data], R]

    def compute(self, **options: Any) -> R:
        """Runs what is needed, and returns the node's output.

        Args:
            device: auto, cpu, cuda or kokkos.
            threads: How many threads to use; by default one for each core.
            step: The step of a series, counting from 0; by default the first. -1 is the last.
            time: Instead of step: the one that is nearest to this time.
            memory_limit: The most that the process may have resident, as in "4G".
            pieces: Cuts the data into this many pieces, which go through one by one.
        """
        return self._result(self._run(options))

    def steps(self, **options: Any) -> Iterator[tuple[float | None, R]]:
        """The time and output of each step of a series, computed as they are asked for."""
        times: Iterable[float | None] = self.times or [None]
        for step, time in enumerate(times):
            yield time, self.compute(step=step, **options)

    def to_vtk(self, **options: Any) -> Any:
        """Computes the output, as a VTK object."""
        return self.compute(**options).to_vtk()

    def to_pyvista(self, **options: Any) -> Any:
        """Computes the output, as a PyVista object."""
        return self.compute(**options).to_pyvista()


class MeshOutput(_Output[Dataset]):
    _result = Dataset


class TableOutput(_Output[Table]):
    _result = Table


def run(
    path: str | os.PathLike[str], set: Mapping[str, object] | None = None, **options: Any
) -> list[NodeReport]:
    """Runs a pipeline file, and returns what each node did.

    Args:
        set: Values that replace the file's, as in {"skin.values": [700]}.
        options: Those of `Node.compute`, which replace the file's.
    """
    return _reports(_core.run_file(os.fsdecode(path), _settings(set or {}), _settings(options)))
