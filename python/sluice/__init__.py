"""Fast visualization filters.

>>> skin = sluice.read("head.vti").contour(values=[500])  # a node; nothing has run yet
>>> skin.write("skin.vtp")
>>> skin.set(values=[700]).compute().points  # only the contour runs again
"""

import importlib.util
import typing

from . import _filters
from ._arrays import DeviceArray
from ._data import Arrays, Dataset, Table
from ._errors import Error, Note, UsageError
from ._filters import *  # noqa: F403
from ._filters import MeshNode, TableNode
from ._nodes import Node, NodeReport, run
from ._process import cached_bytes, clear_cache, devices, load_plugins, set_cache_limit
from ._process import version as __version__
from ._wrap import wrap, wrap_mesh

__all__ = [
    "Arrays",
    "Dataset",
    "DeviceArray",
    "Error",
    "MeshNode",
    "Node",
    "NodeReport",
    "Note",
    "Table",
    "TableNode",
    "UsageError",
    "__version__",
    "cached_bytes",
    "clear_cache",
    "devices",
    "load_plugins",
    "run",
    "set_cache_limit",
    "wrap",
    "wrap_mesh",
]
__all__ += _filters.__all__

if not typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Finds sluice.vtk, which loads VTK, and the sources of plugins that were loaded later."""
        if name == "vtk" and importlib.util.find_spec("sluice.vtk"):
            return importlib.import_module("sluice.vtk")
        if name in _filters.__all__:
            return getattr(_filters, name)
        raise AttributeError(f"module 'sluice' has no attribute {name!r}")
