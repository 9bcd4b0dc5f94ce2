import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def sluice(tmp_path, monkeypatch):
    """Runs the program in a copy of examples/, and returns what it printed."""
    folder = tmp_path / "examples"
    shutil.copytree(EXAMPLES, folder, ignore=shutil.ignore_patterns("output"))
    monkeypatch.chdir(folder)

    def run(*words):
        command = ["sluice", *map(str, words)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, f"{' '.join(command)}\n{done.stderr}"
        return done.stdout

    return run


@pytest.fixture
def run_example(sluice):
    """Runs examples/NAME.toml with settings like "skin.values=1", and returns its output folder."""

    def run(name, *settings):
        sluice("run", f"{name}.toml", *(word for each in settings for word in ("--set", each)))
        return Path("output").resolve()

    return run


@pytest.fixture
def read_table():
    """Reads a .csv or .json table of numbers as an array per column."""

    def read(path):
        text = Path(path).read_text()
        if Path(path).suffix == ".json":
            return {name: np.array(values, float) for name, values in json.loads(text).items()}
        heading, *rows = (line.split(",") for line in text.splitlines())
        return dict(zip(heading, np.array(rows, float).reshape(-1, len(heading)).T, strict=True))

    return read
