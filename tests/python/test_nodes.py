"""Nodes: their methods, laziness, the cache, series and errors."""

import inspect
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import sluice


def ran(node):
    return [report.name for report in node.report if not report.cached]


@pytest.fixture
def volume():
    sluice.generate(size=12).write("volume.vti")
    return sluice.read("volume.vti")


def test_every_filter_of_the_program_is_there_with_its_parameters():
    reference = subprocess.check_output(["sluice", "filters", "--markdown"], text=True)
    sections = reference.split("\n## ")[1:]
    assert len(sections) >= 8
    for section in sections:
        name, _, summary = section.splitlines()[:3]
        name = name.replace("-", "_")
        homes = [
            home for home in (sluice.MeshNode, sluice.TableNode, sluice) if hasattr(home, name)
        ]
        function = getattr(homes[0], name)
        assert summary.startswith(function.__doc__.splitlines()[0])
        for parameter in re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE):
            assert parameter in inspect.signature(function).parameters
            assert f"    {parameter}: " in function.__doc__


def test_the_result_is_the_programs(volume):
    subprocess.run(
        "sluice -q threshold volume.vti --min 0.2 ! contour --values 0.5,0.7 -o a.vtp".split(),
        check=True,
    )
    volume.threshold(min=0.2).contour(values=np.array([0.5, 0.7])).write(Path("b.vtp"))
    assert Path("a.vtp").read_bytes() == Path("b.vtp").read_bytes()


def test_nothing_runs_until_it_is_asked_for():
    node = sluice.read("later.vti").contour(values=[0.1])
    with pytest.raises(sluice.Error, match="later.vti"):
        node.compute()
    sluice.generate(size=8).write("later.vti")
    os.mkdir("elsewhere")
    os.chdir("elsewhere")
    assert node.compute().n_cells > 0


def test_only_what_changed_runs_again(volume):
    surface = volume.contour(values=0.1)
    merged = surface.merge_points()
    merged.compute()
    assert ran(merged) == ["read", "contour", "merge-points"]
    merged.compute()
    assert ran(merged) == []
    surface.set(values=[0.3])
    assert np.all(merged.compute().point_data["f"] == np.float32(0.3))
    assert ran(merged) == ["contour", "merge-points"]
    sluice.generate(size=13).write("volume.vti")
    merged.compute()
    assert ran(merged) == ["read", "contour", "merge-points"]


def test_the_cache_can_be_limited(volume):
    volume.compute()
    assert sluice.cached_bytes() >= 4 * 12**3
    sluice.set_cache_limit(0)
    try:
        volume.compute()
        assert ran(volume) == ["read"] and sluice.cached_bytes() == 0
    finally:
        sluice.set_cache_limit("2G")


def test_parameters_are_copied_and_none_restores_a_default(volume):
    values = [0.1]
    node = volume.contour(values=values, normals=True, carry="all")
    values.append(0.2)
    assert node.parameters == {"values": [0.1], "normals": True}
    assert node.set(normals=None).parameters == {"values": [0.1]}


def test_a_matrix_is_taken_row_after_row():
    matrix = np.eye(4)
    matrix[:3, 3] = (1, 2, 3)
    moved = sluice.wrap_mesh([[0.0, 0, 0]]).transform(matrix=matrix).compute()
    assert moved.points.tolist() == [[1, 2, 3]]


def test_a_further_input_is_a_node(ramp):
    places = sluice.wrap_mesh([[0.5, 1, 2], [9, 9, 9]])
    samples = sluice.wrap(ramp).probe(places).compute()
    assert np.array_equal(samples["f"], [210.5, np.nan], equal_nan=True)


def test_large_integers_are_compared_exactly():
    ids = np.array([2**63 + 1, 2**63 + 2, 2**63 + 3], dtype=np.uint64)
    kept = sluice.wrap(ids).threshold(min=2**63 + 2, max=ids[1], keep="points").compute()
    assert kept.point_data["f"].tolist() == [2**63 + 2]


@pytest.mark.parametrize(
    ("parameters", "kind", "message"),
    [
        ({"keep": "al"}, sluice.UsageError, r"threshold: keep cannot be 'al' \(did you mean all"),
        ({"min": 2, "max": 1}, ValueError, "threshold: .*min"),
        ({"min": float("nan")}, sluice.UsageError, "min takes a number"),
        ({"min": 10**400}, sluice.UsageError, "min takes a number"),
        ({"min": object()}, TypeError, "min takes a number, text or a list, not object"),
        ({"carry": [["f"]]}, TypeError, "carry takes a flat list"),
    ],
)
def test_a_wrong_parameter_is_refused_at_once(volume, parameters, kind, message):
    with pytest.raises(kind, match=message):
        volume.threshold(**parameters)
    node = volume.threshold(invert=True)
    with pytest.raises(kind, match=message):
        node.set(**parameters)
    assert node.parameters == {"invert": True}


def test_other_mistakes_name_their_cause(volume):
    with pytest.raises(TypeError, match="valeus"):
        volume.contour(valeus=1)
    with pytest.raises(sluice.UsageError, match="did you mean values"):
        volume.contour().set(valeus=1)
    with pytest.raises(sluice.UsageError, match="did you mean device"):
        volume.compute(devise="cpu")
    with pytest.raises(sluice.UsageError, match="cannot hold a table"):
        volume.histogram().write("table.vtu")
    with pytest.raises(TypeError, match="sluice.wrap makes one"):
        volume.group(volume.compute())
    node = volume.contour()
    with pytest.raises(sluice.UsageError, match="cycle"):
        node.set(input=node).compute()


def test_a_note_is_a_warning_at_the_callers_line(volume):
    with pytest.warns(sluice.Note, match="contour: .*f ranges from") as caught:
        empty = volume.contour(values=99).compute()
        volume.contour(values=98).write("empty.vtp")
    assert [warning.filename for warning in caught] == [__file__] * 2
    assert empty.points.shape == (0, 3) and len(empty.cells) == 0 and "f" in empty.point_data


def test_names_need_not_be_utf8():
    name = os.fsdecode(b"caf\xe9")
    line = sluice.wrap({name: np.arange(3.0)})
    assert list(line.threshold(field=name).compute().point_data) == [name]
    line.write(f"{name}.vtk")
    assert sluice.read(b"caf\xe9.vtk").compute().n_points == 3
    with pytest.raises(sluice.Error, match="caf"):
        sluice.read(f"{name}.vti").compute()


def test_a_series_is_taken_step_by_step():
    for step in (1, 2, 5):
        sluice.wrap(np.full(4, step)).write(f"step_{step}.vti")
    series = sluice.read("step_*.vti")
    assert series.times == [1, 2, 5]
    assert [(time, mesh.point_data["f"][0]) for time, mesh in series.steps()] == [
        (1, 1),
        (2, 2),
        (5, 5),
    ]
    assert series.compute(time=5).point_data["f"][0] == 5
    series.write("all.pvd")
    assert sluice.read("all.pvd").histogram().times == [1, 2, 5]
    assert [time for time, _ in sluice.read("step_1.vti").steps()] == [None]


def test_a_run_in_pieces_gives_the_whole_result(volume):
    node = volume.contour(values=0.1)
    whole = node.compute()
    sluice.clear_cache()
    joined = node.compute(pieces=3)
    assert (joined.n_points, joined.n_cells) == (whole.n_points, whole.n_cells)
    assert volume.histogram().compute(pieces=3)["count"].sum() == 12**3


def test_blocks_are_named_after_their_nodes(volume):
    first, second = volume.contour(), volume.contour(count=2)
    tree = sluice.group(first, second, volume.group(first).named("contour2")).compute()
    assert [block.name for block in tree.blocks] == ["contour", "contour3", "contour2"]
    assert [leaf.kind for leaf in tree.leaves()] == ["surface", "surface", "image", "surface"]
    assert tree.n_cells == sum(leaf.n_cells for leaf in tree.leaves())
    with pytest.raises(sluice.Error, match="tree of blocks"):
        _ = tree.points


def test_a_long_chain_runs():
    node = sluice.generate(size=2, cells="hexahedra")
    for _ in range(1500):
        node = node.merge_points()
    assert node.compute().n_points == 8


def test_a_pipeline_file_runs_with_changes(volume):
    volume.contour(values=0.1).named("skin").save_pipeline("job.toml")
    with open("job.toml", "a") as file:
        file.write('[nodes.out]\ntype = "write"\ninput = "skin"\npath = "skin.vtp"\n')
    report = sluice.run("job.toml", set={"skin.values": [0.25]}, device="cpu")
    assert [node.name for node in report] == ["read", "skin", "out"]
    assert set(sluice.read("skin.vtp").compute().point_data["f"]) == {0.25}
    with pytest.raises(sluice.UsageError, match="job.toml.*did you mean values"):
        sluice.run("job.toml", set={"skin.valeus": 1})


@pytest.mark.parametrize("device", sluice.devices())
def test_every_device_gives_the_same(volume, device):
    expected = volume.contour(values=0.1).compute(device="cpu", threads=1)
    sluice.clear_cache()
    node = volume.contour(values=0.1)
    assert np.array_equal(node.compute(device=device).points, expected.points)
    assert node.report[-1].device == device
