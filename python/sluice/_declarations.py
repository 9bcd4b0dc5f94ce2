"""Python's source for each declared filter. It is run at import, and is also the type stub."""

from __future__ import annotations

import keyword
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._core import Declaration, Parameter, Port

NODE_CLASSES = {"mesh": "MeshNode", "table": "TableNode"}

_ITEM_TYPES = {
    "flag": "bool",
    "integer": "int",
    "number": "float",
    "text": "str",
    "path": "str | PathLike[str]",
}

_STUB_HEAD = """# Made by the build, from the filters' declarations.
from collections.abc import Iterable
from math import inf
from os import PathLike
from typing import Any, Literal

from ._nodes import MeshOutput, TableOutput
"""


def python_name(name: str) -> str:
    """merge_points for merge-points, and from_ for from."""
    name = "".join(letter if f"_{letter}".isidentifier() else "_" for letter in name)
    if not name.isidentifier():
        return f"_{name}"
    return f"{name}_" if keyword.iskeyword(name) or name == "self" else name


def default_of(parameter: Parameter) -> object:
    """One item stands for a list of one."""
    default = parameter["default"]
    return default[0] if isinstance(default, list) and len(default) == 1 else default


def is_function(declaration: Declaration) -> bool:
    """Whether it is sluice.NAME. One that takes several inputs alike is a method as well."""
    return not declaration["inputs"] or declaration["inputs"][0]["takes_several"]


def is_method_of(declaration: Declaration, output: str) -> bool:
    return bool(declaration["inputs"]) and output in declaration["inputs"][0]["accepts"]


def _parameter_entry(parameter: Parameter) -> str:
    choices = f"Literal{parameter['choices']}"
    annotation = {"choice": choices, "component": f"int | {choices}", **_ITEM_TYPES}[
        parameter["kind"]
    ]
    if parameter["is_list"]:
        annotation = f"{annotation} | Iterable[{annotation}]"
    entry = f"{python_name(parameter['name'])}: {annotation}"
    if parameter["is_required"]:
        return entry
    default = default_of(parameter)
    if default is None:
        return f"{entry} | None = None"
    return f"{entry} = {tuple(default) if isinstance(default, list) else default!r}"


def _node_classes(port: Port) -> str:
    return " | ".join(NODE_CLASSES[accepted] for accepted in port["accepts"])


def _port_entry(port: Port) -> str:
    annotation = _node_classes(port)
    if port["takes_several"]:
        annotation = f"Iterable[{annotation}]"
    entry = f"{python_name(port['name'])}: {annotation}"
    return f"{entry} | None = None" if port["is_optional"] else entry


def _signature(declaration: Declaration, is_method: bool) -> str:
    """What is required can be given by position, as can further inputs."""
    first, further = declaration["inputs"][:1], declaration["inputs"][1:]
    parameters = declaration["parameters"]
    positional = [_port_entry(port) for port in further if not port["is_optional"]]
    positional += [_parameter_entry(one) for one in parameters if one["is_required"]]
    positional += [_port_entry(port) for port in further if port["is_optional"]]
    named = [_parameter_entry(one) for one in parameters if not one["is_required"]]
    entries = ["self"] if is_method else []
    if first and first[0]["takes_several"]:
        entries += [f"*_others: {_node_classes(first[0])}", *positional, *named]
    else:
        entries += [*positional, *(["*"] if named else []), *named]
    if not declaration["output"]:
        entries.append("**_options: Any")
    result = NODE_CLASSES.get(declaration["output"], "None")
    return f"def {python_name(declaration['name'])}({', '.join(entries)}) -> {result}:"


def _docstring(declaration: Declaration) -> str:
    lines = [f"{declaration['summary']}."]
    if not declaration["output"]:
        lines += ["", "It runs at once. Further keywords are the options of `Node.compute`."]
    if declaration["parameters"]:
        lines += ["", "Args:"]
        lines += [
            f"    {python_name(one['name'])}: {one['help']}." for one in declaration["parameters"]
        ]
    return "\n".join(lines)


def _body(declaration: Declaration, is_method: bool) -> str:
    first, further = declaration["inputs"][:1], declaration["inputs"][1:]
    names = [entry["name"] for entry in (*further, *declaration["parameters"])]
    arguments = [f"{name!r}: {python_name(name)}" for name in names]
    for port in first:
        feeders = ["self"] * is_method + ["*_others"] * port["takes_several"]
        arguments.append(f"{port['name']!r}: [{', '.join(feeders)}]")
    call = f"{declaration['name']!r}, {{{', '.join(arguments)}}}"
    return f"return _make({call})" if declaration["output"] else f"_run_sink({call}, _options)"


def source(declaration: Declaration, is_method: bool, is_stub: bool = False) -> list[str]:
    """The lines of a definition. It calls `_make` or `_run_sink`."""
    lines = [_signature(declaration, is_method), f"    {_docstring(declaration)!r}"]
    return lines if is_stub else [*lines, f"    {_body(declaration, is_method)}"]


def stub(declarations: list[Declaration]) -> str:
    functions = [declaration for declaration in declarations if is_function(declaration)]
    lines = [_STUB_HEAD, f"__all__ = {[python_name(one['name']) for one in functions]}"]
    for output, name in NODE_CLASSES.items():
        lines += ["", f"class {name}({output.capitalize()}Output):"]
        for declaration in declarations:
            if is_method_of(declaration, output):
                lines += [f"    {line}" for line in source(declaration, True, is_stub=True)]
    for declaration in functions:
        lines += ["", *source(declaration, False, is_stub=True)]
    return "\n".join([*lines, "", "def define_filters() -> list[str]: ...", ""])
