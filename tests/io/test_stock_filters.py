"""smooth and decimate, which run VTK's own filters."""

import json
import os
import subprocess

import pytest

BALL = "generate --kind sphere --size 30 ! contour --values 0.8"
# One piece with many thin parts.
SPONGE = "generate --kind noise --size 16 ! contour --values 0.6 --caps"


def run(command, **variables):
    words = ["sluice", *command.split()]
    return subprocess.run(words, capture_output=True, text=True, env=os.environ | variables)


def measured(command):
    done = run(f"{command} ! measure -o table.json")
    assert done.returncode == 0, done.stderr
    with open("table.json") as file:
        return {name: column[0] for name, column in json.load(file).items()}


def test_they_are_listed_without_loading_vtk():
    listed = run("filters", LD_DEBUG="libs")
    assert "smooth" in listed.stdout and "decimate" in listed.stdout
    assert "libvtk" not in listed.stderr
    assert "libvtkFiltersCore" in run(f"{BALL} ! smooth", LD_DEBUG="libs").stderr


@pytest.mark.parametrize("place", ["--scale 1e-7", "--scale 1", "--translate 5e5,7e6,0"])
@pytest.mark.parametrize("step", ["smooth", "smooth --n-iter 3", "decimate --target-reduction 0.8"])
def test_a_ball_keeps_its_size_wherever_it_is(place, step):
    ball = BALL.replace("!", f"! transform {place} !")
    before, after = measured(ball), measured(f"{ball} ! {step}")
    assert after["enclosed_volume"] == pytest.approx(before["enclosed_volume"], rel=0.006, abs=0)
    assert after["open_edges"] == 0
    share = 0.2 if "decimate" in step else 1
    assert after["cells"] == pytest.approx(share * before["cells"], abs=2)


def test_smoothing_takes_ripples_away():
    assert measured(f"{SPONGE} ! smooth")["area"] < 0.8 * measured(SPONGE)["area"]
    assert measured(f"{SPONGE} ! smooth --n-iter 0")["area"] == measured(SPONGE)["area"]


@pytest.mark.parametrize("reduction", [0.5, 0.9])
def test_thin_parts_stay_closed(reduction):
    table = measured(f"{SPONGE} ! decimate --target-reduction {reduction}")
    assert table["cells"] > 0 and table["open_edges"] == 0


def test_fields_follow_and_normals_are_made_anew():
    start = f"{BALL} ! calculator --expression x --name along ! connectivity ! normals"
    match = "calculator --expression abs(along-x) --name error"
    table = measured(f"{start} ! decimate ! {match}")
    assert table["error_max"] < 1 and table["region_max"] == 0

    again = "calculator --expression point:Normals --name old ! normals"
    match = "calculator --expression mag(point:Normals-old) --name error"
    assert measured(f"{SPONGE} ! normals ! smooth ! {again} ! {match}")["error_max"] < 1e-5


def test_they_take_volumes_and_empty_data_but_not_lines():
    assert measured("generate --size 5 ! decimate")["enclosed_volume"] == pytest.approx(64)
    assert measured("generate --size 5 ! contour --values 9 ! smooth ! decimate")["cells"] == 0
    refused = run("generate --size 9,9,1 ! contour ! decimate")
    assert refused.returncode == 1 and "the surface has a line" in refused.stderr
