"""What belongs to the whole process: the cache, devices, plugins, forking and exit."""

import atexit
import os

from . import _core
from ._errors import Error, warn
from ._filters import define_filters

version = _core.version


def devices() -> dict[str, str]:
    """Starts every device that works here, and describes each."""
    return _core.devices()


def cached_bytes() -> int:
    """The size of the results that are kept, so that unchanged nodes need not run again."""
    return _core.cached_bytes()


def clear_cache() -> None:
    """Forgets all results. Those that Python still holds stay valid."""
    _core.clear_cache()


def set_cache_limit(size: int | str) -> None:
    """Empties the cache and sets its size, in bytes or as in "8G". It is 2 GiB at first."""
    _core.set_cache_limit(str(size))


def _load_plugins(search_path: str) -> list[str]:
    return _core.load_plugins(search_path) + define_filters()


def load_plugins(path: str | os.PathLike[str]) -> None:
    """Loads a library of filters, or those in a folder, and gives nodes their methods."""
    if problems := _load_plugins(os.fsdecode(path)):
        raise Error("; ".join(problems))


if _search_path := os.environ.get("SLUICE_PLUGIN_PATH"):
    for _problem in _load_plugins(_search_path):
        warn(_problem)

os.register_at_fork(
    before=_core.before_fork,
    after_in_parent=lambda: _core.after_fork(False),
    after_in_child=lambda: _core.after_fork(True),
)
atexit.register(_core.before_exit)
