"""What Sluice raises and warns of."""

import os
import warnings

_PACKAGE = os.path.dirname(__file__) + os.sep


class Error(RuntimeError):
    """The data or the run failed."""

    __module__ = "sluice"


class UsageError(Error, ValueError):
    """The request is wrong whatever the data: reversed bounds, say, or an unknown choice."""

    __module__ = "sluice"


class Note(UserWarning):
    """A remark on a run that succeeded, such as why its result is empty."""

    __module__ = "sluice"


def warn(text: str) -> None:
    warnings.warn(text, Note, stacklevel=2, skip_file_prefixes=(_PACKAGE,))
