import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sluice


@pytest.fixture(autouse=True)
def fresh_start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sluice.clear_cache()


@pytest.fixture
def ramp():
    """Indexed [z, y, x], with the value x + 10 y + 100 z."""
    z, y, x = np.mgrid[:3, :4, :5]
    return (x + 10 * y + 100 * z).astype(np.float32)


@pytest.fixture(scope="session")
def plugins():
    """The folder with the filter `dawdle`, which takes as long as it is told to."""
    return Path(sluice.__file__).parents[2] / "tests/plugins"


@pytest.fixture
def python(plugins):
    """Runs a script in a process of its own, which has `dawdle`, and returns what it printed."""

    def run(script):
        Path("script.py").write_text(script)
        done = subprocess.run(
            [sys.executable, "script.py"],
            env={**os.environ, "SLUICE_PLUGIN_PATH": str(plugins)},
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.split()

    return run
