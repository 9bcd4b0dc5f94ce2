"""The snippets of docs/python.md run in order, but for those whose libraries are missing."""

import importlib.util
import re
from pathlib import Path

import numpy as np
import sluice

MANUAL = Path(__file__).parents[2] / "docs/python.md"
NEEDS = {"pyvista": "sluice._vtk_bridge", "cupy": "torch"}


def can_run(snippet):
    imported = re.findall(r"^import (\w+)", snippet, re.MULTILINE)
    needed = imported + [NEEDS[name] for name in imported if name in NEEDS]
    has_device = "cuda" not in snippet or "cuda" in sluice.devices()
    return has_device and all(map(importlib.util.find_spec, needed))


def test_the_snippets_run(python):
    distance = np.linalg.norm(np.mgrid[-8:9, -8:9, -8:9], axis=0)
    sluice.wrap((1500 - 150 * distance).astype(np.int16)).write("head.vti")
    snippets = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    runnable = list(filter(can_run, snippets))
    assert len(runnable) >= len(snippets) - len(NEEDS) > 0
    python("\n".join(runnable))
    assert Path("skin.vtp").exists()
