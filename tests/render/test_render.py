"""sluice render, with no display."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOImage import vtkPNGReader

LOWEST, HIGHEST = [0x44, 0x01, 0x54], [0xFD, 0xE7, 0x25]


def run(command):
    without_display = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    without_display.pop("QT_QPA_PLATFORM", None)
    words = ["sluice", *shlex.split(command)]
    return subprocess.run(words, capture_output=True, text=True, env=without_display, timeout=120)


def sluice(command):
    done = run(command)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def pixels(path):
    """Rows from the bottom up."""
    reader = vtkPNGReader(file_name=path)
    reader.Update()
    width, height, _ = reader.output.dimensions
    return vtk_to_numpy(reader.output.GetPointData().GetScalars()).reshape(height, width, 3)


def draw(arguments):
    sluice(f"render {arguments} --size 200,160 --axes=false --legend=false -o out.png")
    return pixels("out.png").astype(int)


def covered(picture):
    return (picture != 255).any(axis=2).mean()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sluice("generate --kind sphere --size 7 -o ball.vti")


def test_a_flat_field_has_its_true_colours_and_a_legend_whatever_its_name():
    Path("two.vtk").write_text(
        "# vtk DataFile Version 3.0\n\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 3 2 1\n"
        "ORIGIN 5e6 4e6 0\nCELL_DATA 2\nSCALARS $\\frac{$|%FF double\nLOOKUP_TABLE default\n1 2\n"
    )
    assert sluice("render two.vtk --size 400,300 -o two.png") == "wrote two.png\n"
    picture = pixels("two.png").astype(int)
    assert picture.shape == (300, 400, 3)
    assert np.abs(picture[150, [150, 250]] - [LOWEST, HIGHEST]).max() <= 2
    bar = picture[24:248, 375]
    assert np.abs(bar[[0, -1]] - [LOWEST, HIGHEST]).max() <= 2
    assert covered(picture[260:280, 300:]) > 0.02


def test_each_style_draws_what_it_says():
    styles = ["surface", "edges", "wireframe", "points", "outline", "slices", "volume"]
    pictures = {style: draw(f"ball.vti --style {style} --thickness 1") for style in styles}
    area = {style: covered(picture) for style, picture in pictures.items()}
    assert 0 < area["points"] < area["outline"] < area["wireframe"] < area["surface"]
    assert area["outline"] < area["slices"] < area["surface"]
    assert area["volume"] > 0.8 * area["surface"]
    assert pictures["edges"].sum() < pictures["surface"].sum() < pictures["volume"].sum()


def test_a_pipeline_is_drawn_by_its_view_and_writes_nothing():
    Path("job.toml").write_text(
        """
        nodes.ball = {type = "read", path = "ball.vti"}
        nodes.skin = {type = "contour", input = "ball", values = 0.9}
        nodes.out = {type = "write", input = "skin", path = "skin.stl"}
        [view]
        position = [3, 3, 23]
        focus = [3, 3, 3]
        parallel = true
        nodes.skin = {colour_by = "none", colour = "#ff0000"}
        """
    )
    picture = draw("job.toml")
    assert picture[80, 100, 0] > 150 and picture[80, 100, 1] < 60
    radius = 2.7 / (20 * np.tan(np.radians(15))) * 80
    assert covered(picture) == pytest.approx(np.pi * radius**2 / (200 * 160), rel=0.1)
    assert covered(draw("job.toml --set skin.values=0.5")) < 0.5 * covered(picture)
    assert not Path("skin.stl").exists()


def test_a_series_gives_a_frame_per_step_from_one_camera():
    sluice("generate --kind sphere -o 'step{value}.vti' --sweep generate.size=9,5")
    sluice("render 'step*.vti' --style surface --size 200,160 -o film.png")
    assert sorted(path.name for path in Path().glob("*.png")) == ["film_0000.png", "film_0001.png"]
    assert covered(pixels("film_0001.png")) > 1.3 * covered(pixels("film_0000.png"))
    assert sluice("render 'step*.vti' --step -1 --size 64,64 -o new/a.png") == "wrote new/a.png\n"


def test_a_series_keeps_to_one_field():
    for step, first in enumerate(["0 0", "0 1"]):
        Path(f"two{step}.vtk").write_text(
            "# vtk DataFile Version 3.0\n\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 3 2 1\n"
            f"CELL_DATA 2\nFIELD fields 2\na 1 2 float\n{first}\nb 1 2 float\n1 0\n"
        )
    sluice("render 'two*.vtk' --range 0,1 --size 400,300 -o two.png")
    for name in ("two_0000.png", "two_0001.png"):
        assert np.abs(pixels(name)[150, 150].astype(int) - LOWEST).max() <= 2


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("render ball.vti -o ball.vti", 2, ".png"),
        ("render ball.vti --style solid -o x.png", 2, "the choices are surface"),
        ("render ball.vti --range 2,1 -o x.png", 2, "the lower first"),
        ("render ball.vti --background pink -o x.png", 2, "#rrggbb"),
        ("render ball.vti --size 9000,9000 -o x.png", 2, "at most 8192"),
        ("render ball.vti --colour-by g -o x.png", 1, "the fields are f"),
        ("render ball.vti --step 3 -o x.png", 1, "no step 3"),
        ("render missing.vti -o x.png", 1, "missing.vti"),
        ("render ball.vti -o ball.vti/x.png", 1, "cannot write"),
        ("view ball.vti", 1, "no display"),
    ],
)
def test_a_mistake_is_one_line_and_leaves_no_picture(arguments, status, cause):
    done = run(arguments)
    assert (done.returncode, done.stderr.count("\n")) == (status, 1)
    assert cause in done.stderr
    assert [path.name for path in Path().iterdir()] == ["ball.vti"]


def test_the_command_line_loads_neither_qt_nor_rendering():
    libraries = subprocess.check_output(["ldd", shutil.which("sluice")], text=True)
    assert "sluice_filters" in libraries
    assert "Qt" not in libraries and "vtk" not in libraries
