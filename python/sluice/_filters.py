"""A method or function for each filter. The build writes their stub, _filters.pyi."""

from __future__ import annotations

from math import inf
from typing import Any

from . import _core, _declarations
from ._nodes import DECLARATIONS, MeshOutput, Node, TableOutput

__all__: list[str] = []


class MeshNode(MeshOutput):
    """A node that gives a mesh. Each filter of meshes is a method, which returns a new node."""

    __module__ = "sluice"


class TableNode(TableOutput):
    """A node that gives a table. Each filter of tables is a method, which returns a new node."""

    __module__ = "sluice"


_CLASSES: dict[str, type[Node]] = {"mesh": MeshNode, "table": TableNode}


def _make(type_name: str, arguments: dict[str, Any]) -> Node:
    node = _CLASSES.get(DECLARATIONS[type_name]["output"], Node)(type_name)
    node._change(arguments)
    return node


def _run_sink(type_name: str, arguments: dict[str, Any], options: dict[str, Any]) -> None:
    feeder = arguments[DECLARATIONS[type_name]["inputs"][0]["name"]][0]
    sink = _make(type_name, arguments)
    sink._run(options)
    feeder.report = sink.report


def _function(declaration: _core.Declaration, owner: type[Node] | None) -> Any:
    """Made from source, so that its signature is a real one."""
    text = "\n".join(_declarations.source(declaration, is_method=owner is not None))
    scope: dict[str, Any] = {}
    # Named for this file, so that a warning is blamed on the caller.
    code = compile(text, f"{__file__}:{declaration['name']}", "exec")
    exec(code, {"__name__": "sluice", "_make": _make, "_run_sink": _run_sink, "inf": inf}, scope)
    [function] = scope.values()
    if owner is not None:
        function.__qualname__ = f"{owner.__name__}.{function.__name__}"
    return function


def define_filters() -> list[str]:
    """Defines those that are new in the registry. Returns a message for each that cannot be."""
    problems = []
    for declaration in _core.declarations():
        if declaration["name"] in DECLARATIONS:
            continue
        DECLARATIONS[declaration["name"]] = declaration
        name = _declarations.python_name(declaration["name"])
        if _declarations.is_function(declaration):
            globals()[name] = _function(declaration, None)
            __all__.append(name)
        for output, owner in _CLASSES.items():
            if not _declarations.is_method_of(declaration, output):
                continue
            if hasattr(owner(""), name):
                problems.append(f"the filter {name} is left out, since nodes use that name")
            else:
                setattr(owner, name, _function(declaration, owner))
    return problems


define_filters()
