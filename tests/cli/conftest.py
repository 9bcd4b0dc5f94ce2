import json
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

# Three by two by two points, with two point fields of which neither is active.
BOX = """# vtk DataFile Version 3.0
box
ASCII
DATASET STRUCTURED_POINTS
DIMENSIONS 3 2 2
ORIGIN 10 0 0
SPACING 1 1 1
POINT_DATA 12
FIELD fields 2
x 1 12 float
0 1 2 0 1 2 0 1 2 0 1 2
id 1 12 vtktypeint64
9007199254740993 1 2 3 4 5 6 7 8 9 10 11
"""


class Sluice:
    """Runs the program in a folder of its own, on a command line as a shell would split it."""

    def __init__(self, folder):
        self.folder = folder

    def run(self, command):
        words = ["sluice", *shlex.split(command)]
        return subprocess.run(words, capture_output=True, text=True, timeout=120)

    def __call__(self, command):
        done = self.run(command)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def info(self, arguments):
        return json.loads(self(f"info {arguments} --json"))

    def nodes(self, command):
        self(f"{command} --report report.json")
        return json.loads(self.read("report.json"))["nodes"]

    def read(self, name):
        return (self.folder / name).read_text()

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def refusal(self, command, status):
        """The one line that a command fails with, having changed no file."""
        before = self.files()
        done = self.run(command)
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        assert done.stderr.count("\n") == 1
        assert self.files() == before
        return done.stderr


@pytest.fixture
def sluice(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SLUICE_PLUGIN_PATH", raising=False)
    (tmp_path / "box.vtk").write_text(BOX)
    return Sluice(tmp_path)


@pytest.fixture
def series(sluice):
    """in.pvd, whose three steps have 4, 5 and 6 points along each axis."""
    sluice("generate --kind sphere -o 'step{value}.vti' --sweep generate.size=4,5,6")
    steps = [f'<DataSet timestep="{size / 2}" file="step{size}.vti"/>' for size in (4, 5, 6)]
    collection = f"<Collection>{''.join(steps)}</Collection>"
    sluice.write("in.pvd", f'<VTKFile type="Collection">{collection}</VTKFile>')


@pytest.fixture
def plugins(sluice, monkeypatch):
    folder = Path(shutil.which("sluice")).parents[1] / "tests" / "plugins"
    monkeypatch.setenv("SLUICE_PLUGIN_PATH", str(folder))
    return folder


@pytest.fixture
def repository():
    return Path(__file__).parents[2]
