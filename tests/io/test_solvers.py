"""Exodus, EnSight and OpenFOAM cases, whole and damaged."""

import os
import random
import re
import shutil
import signal
import subprocess
import time
from functools import partial
from pathlib import Path

import pytest
from files_support import SAMPLES, assert_refused, converted, fields, info, points, refusal, run
from solver_samples import CUBE, write_ensight, write_ensight_6, write_exodus, write_openfoam

# At how many places each file is damaged.
PLACES = int(os.environ.get("SLUICE_DAMAGED_PLACES", "4"))


def test_exodus():
    found, original = info(write_exodus()), info(SAMPLES / "clean/hand.vtu")
    assert (found["points"], found["cell_types"]) == (64, {"12": 27})
    assert found["point_fields"]["temp"] == original["point_fields"]["temp"]


@pytest.mark.parametrize(
    ("form", "is_one_file"),
    [
        ("text", False),
        ("C", False),
        ("big C", False),
        ("Fortran", False),
        ("text", True),
        ("C", True),
    ],
)
def test_ensight(form, is_one_file):
    mesh = converted(write_ensight(form, is_one_file), ".vtu", "--time=2")
    assert points(mesh)[:8].tolist() == [list(corner) for corner in CUBE]
    assert fields(mesh.GetPointData()) == {"heat": [*range(10, 18), *[10] * 12]}
    assert is_one_file or fields(mesh.GetCellData()) == {"mass": [1, 2, 3, 4, 5]}


def test_ensight_6():
    assert fields(converted(write_ensight_6()).GetPointData()) == {"heat": list(range(8))}
    Path("cube.geo").write_text(Path("cube.geo").read_text().replace("7       8", "7      80"))
    assert "point 79 of 8" in refusal("cube.case")


def test_an_ensight_variable_that_lacks_a_part_is_remarked_on():
    write_ensight()
    text = Path("mass").read_text()
    Path("mass").write_text(text[: text.rindex("part")])
    assert "'mass' has no values for part 2" in run("convert", "cube.case", "-o", "a.pvd").stderr
    Path("mass").write_text(text[: text.rindex("nfaced")])
    assert "mass: the values of part 1 end early" in refusal("cube.case")


def test_openfoam():
    for path in [write_openfoam(), "cube"]:
        mesh = converted(path, ".vtu", "--time=2")
        assert (mesh.GetCellType(0), fields(mesh.GetCellData())) == (12, {"p": [10], "T": [10]})


@pytest.mark.parametrize("word", ["FoamFile", "class", "volScalarField", "format", "object"])
def test_an_openfoam_field_with_a_damaged_header_is_refused(word):
    path = write_openfoam()
    Path("cube/2/p").write_text(Path("cube/2/p").read_text().replace(word, word[1:]))
    assert re.search("2/p: |field p ", refusal(path))


@pytest.mark.parametrize("form", ["ascii", "binary"])
def test_an_openfoam_field_that_ends_among_its_patches_is_refused(form):
    path, field = write_openfoam(), Path("cube/1/p")
    braces = b'{{{"//\x00@'  # A double, whose bytes must not be taken for text.
    whole = field.read_bytes().replace(b"ascii", form.encode()) + b"// A remark { with a brace\n"
    field.write_bytes(
        whole.replace(b" 1(5)", b"\n1\n(" + braces + b")") if form == "binary" else whole
    )
    expected = 5 if form == "ascii" else pytest.approx(2.023, abs=1e-3)
    assert fields(converted(path, ".vtu", "--time=1").GetCellData())["p"] == [expected]
    for place in [b" x {", b"boundaryField"]:
        field.write_bytes(field.read_bytes().split(place)[0])
        assert "1/p: the file ends early" in refusal(path)


def test_openfoam_that_lacks_its_last_patch_is_refused():
    path, boundary = write_openfoam(), Path("cube/constant/polyMesh/boundary")
    boundary.write_text(boundary.read_text().split(" x {")[0])
    assert "within the list of patches" in refusal(path)


def test_decomposed_openfoam():
    path = write_openfoam(is_decomposed=True)
    assert fields(converted(path, ".vtu", "--time=2").GetCellData())["p"] == [10, 11]
    Path("cube/processor1/2/p").unlink()
    assert "processor1 lacks the field p at time 2" in refusal(path)
    shutil.rmtree("cube/processor1")
    assert "processor1 is missing" in refusal(path)
    Path("cube/processor0").rename("cube/processors2")
    assert "collated" in refusal(path)


def outcome(path):
    """What is read of the first step and what is remarked, or None for a clear refusal."""
    result = run("convert", path, "--step=0", "--encoding=ascii", "-o", "refused.vtu")
    if result.returncode != 0:
        assert_refused(result, path)
        return None
    text = Path("refused.vtu").read_text()
    Path("refused.vtu").unlink()
    return text, result.stderr


FOAM_MESH = [f"cube/constant/polyMesh/{n}" for n in "points faces owner neighbour boundary".split()]
CASES = {
    "Exodus": (write_exodus, ["block.exo"]),
    "EnSight": (write_ensight, ["cube.case", "cube.geo", "heat.0", "mass"]),
    "EnSight C": (partial(write_ensight, "C"), ["cube.geo", "heat.0", "mass"]),
    "EnSight Fortran": (partial(write_ensight, "Fortran"), ["cube.geo", "mass"]),
    "EnSight in one file": (partial(write_ensight, "C", True), ["cube.geo", "heat.0"]),
    "EnSight 6": (write_ensight_6, ["cube.geo", "heat.0"]),
    "OpenFOAM": (write_openfoam, [*FOAM_MESH, "cube/1/p", "cube/1/T.gz"]),
    "decomposed": (
        partial(write_openfoam, True),
        ["cube/processor1/1/p", "cube/processor1/constant/polyMesh/faces"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_cut_file_is_refused_unless_nothing_is_lost(case):
    write, parts = CASES[case]
    path, places = write(), random.Random(1)
    expected, remarks = outcome(path)
    assert remarks == ""
    for part in map(Path, parts):
        whole = part.read_bytes()
        for size in places.sample(range(len(whole)), min(PLACES, len(whole))):
            part.write_bytes(whole[:size])
            found = outcome(path)
            # A case's list may end after any entry, and a variable after any part.
            is_sound = found and (part.suffix == ".case" or "no values for part" in found[1])
            assert found is None or found[0] == expected or is_sound, (part, size)
        part.write_bytes(whole)


@pytest.mark.parametrize("case", ["Exodus", "EnSight C", "OpenFOAM"])
def test_other_damage_gives_a_valid_mesh_or_one_line(case):
    write, parts = CASES[case]
    path, places = write(), random.Random(2)
    for _ in range(2 * PLACES):
        part = Path(places.choice(parts))
        whole = part.read_bytes()
        at = places.randrange(len(whole))
        part.write_bytes(whole[:at] + places.choice([b"9", b"\xff", b"\x7f"]) + whole[at + 1 :])
        assert outcome(path) is None or info(path)["points"] > 0
        part.write_bytes(whole)


@pytest.mark.parametrize(("stop", "cause"), [("SIGSEGV", "crashed"), ("SIGXCPU", "no end")])
def test_the_death_of_vtks_reader_is_an_error(stop, cause):
    path = write_openfoam()
    Path("cube/constant/polyMesh/boundary").unlink()
    os.mkfifo("cube/constant/polyMesh/boundary")  # The reader waits here.
    with subprocess.Popen(
        ["sluice", "info", path, "--quiet"], stderr=subprocess.PIPE, text=True
    ) as program:
        threads = Path(f"/proc/{program.pid}/task")
        while not (reader := "".join(f.read_text() for f in threads.glob("*/children"))):
            assert program.poll() is None
            time.sleep(0.01)
        os.kill(int(reader), getattr(signal, stop))
        message = program.communicate(timeout=60)[1]
    assert program.returncode == 1 and message.count("\n") == 1 and cause in message
