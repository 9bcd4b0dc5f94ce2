"""Writes the type stub of the filters' methods to the file that is named."""

import sys
from pathlib import Path

from sluice import _core, _declarations

Path(sys.argv[1]).write_text(_declarations.stub(_core.declarations()), encoding="utf-8")
