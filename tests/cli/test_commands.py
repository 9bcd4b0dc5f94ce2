import csv
import json
import shutil
import subprocess

import pytest


def test_a_chain_runs_its_filters_in_order(sluice):
    said = sluice("threshold box.vtk --field x --min 1 ! contour --field x --values 1.5 -o a.vtp")
    assert said == "wrote a.vtp: 4 points, 2 cells\n"
    assert sluice.info("a.vtp")["bounds"] == [11.5, 11.5, 0, 1, 0, 1]


def test_each_filter_of_a_chain_may_write(sluice):
    sluice(
        "--threads 2 convert box.vtk -o a.vti ! contour --field x -o b.vtp ! merge-points -o c.vtu"
    )
    assert [sluice.info(name)["points"] for name in ("a.vti", "b.vtp", "c.vtu")] == [12, 4, 4]


def test_lists_may_begin_with_a_minus_sign(sluice):
    sluice("contour box.vtk --field x --values -1,0.5,1.5 --carry none -o out.vtp")
    assert (sluice.info("out.vtp")["points"], sluice.info("out.vtp")["point_fields"]) == (8, {})


@pytest.mark.parametrize("bound, points", [("9007199254740993", 1), ("9007199254740994", 0)])
def test_integer_bounds_are_exact_also_in_a_saved_pipeline(sluice, bound, points):
    chain = f"threshold box.vtk --field id --min {bound} --keep points --save-pipeline job.toml"
    assert sluice.nodes(chain)[-1]["points"] == points
    assert sluice.nodes("run job.toml")[-1]["points"] == points


def test_without_an_output_a_table_is_printed(sluice):
    assert sluice("histogram box.vtk --field x --bins 2").splitlines() == [
        "lower  upper  count",
        "    0      1      4  " + "#" * 20,
        "    1      2      8  " + "#" * 40,
        "below: 0, above: 0, nan: 0",
    ]


def test_without_an_output_a_mesh_is_summarised(sluice):
    assert sluice("threshold box.vtk --field x --max 1 --carry x").splitlines() == [
        "kind    unstructured grid",
        "points  8",
        "cells   1 (voxel)",
        "bounds  x 10 to 11, y 0 to 1, z 0 to 1",
        "point fields:",
        "  x  float32  0 to 1",
    ]


def test_an_empty_result_is_explained_unless_quiet(sluice):
    command = "contour box.vtk --field x --values 7 -o out.vtp"
    done = sluice.run(command)
    assert done.returncode == 0
    assert done.stderr == "sluice: contour: the result is empty: x ranges from 0 to 2\n"
    quiet = sluice.run(command + " --quiet")
    assert (quiet.stdout, quiet.stderr) == ("", "")


def test_a_field_that_nobody_uses_is_not_decoded(sluice):
    sluice("convert box.vtk -o box.vti --encoding ascii")
    sluice.write("box.vti", sluice.read("box.vti").replace("9007199254740993", "damaged"))
    chain = "threshold box.vti --field x --min 1"
    assert sluice.nodes(f"{chain} ! histogram --field x")[1]["points"] == 8
    assert "damaged" in sluice.refusal(f"{chain} -o all.vtu", 1)


def test_the_one_field_that_is_named_does_not_become_the_default(sluice):
    assert "the fields are x, id" in sluice.refusal("threshold box.vtk --field x ! histogram", 1)
    sluice("group box.vtk box.vtk -o twice.vtm")
    assert "the fields are x, id" in sluice.refusal("threshold twice.vtm --field x ! histogram", 1)


def test_info(sluice):
    assert sluice.info("box.vtk") == {
        "kind": "image",
        "dimensions": [3, 2, 2],
        "blocks": 1,
        "time_steps": 1,
        "points": 12,
        "cells": 2,
        "cell_types": {"11": 2},
        "bounds": [10, 12, 0, 1, 0, 1],
        "point_fields": {
            "x": {"type": "float32", "components": 1, "range": [0, 2]},
            "id": {"type": "int64", "components": 1, "range": [1, 9007199254740993]},
        },
        "cell_fields": {},
        "global_fields": {},
    }


def test_a_name_from_a_file_cannot_steer_the_terminal(sluice):
    sluice.write("odd.vtk", sluice.read("box.vtk").replace("\nid ", "\n%1B[2J%0A "))
    assert "\\x1b[2J\\x0a" in sluice("info odd.vtk")
    assert "\\x1b[2J\\x0a" in sluice.refusal("contour odd.vtk", 1)


def test_the_report_has_every_node(sluice):
    report = json.loads(sluice("generate --size 8 ! contour -o a.vtp -q --report /dev/stdout"))
    assert [(n["name"], n["type"], n["device"], n["cached"]) for n in report["nodes"]] == [
        (name, name, "cpu", False) for name in ("generate", "contour", "write")
    ]
    assert all(0 < node["seconds"] < report["seconds"] for node in report["nodes"])
    assert report["peak_bytes"] > 2**20


def test_verbose_shows_the_kernels(sluice):
    assert "sluice: contour: " in sluice.run("generate --size 8 ! contour --verbose").stderr


def test_on_every_device_the_input_goes_up_once_and_the_same_result_comes_down(sluice):
    sluice("generate --size 64 -o in.vti")
    chain = "threshold in.vti --min -1 ! contour --values 0.1 ! merge-points"
    working = [
        line.split()[0] for line in sluice("devices").splitlines() if "not avail" not in line
    ]
    assert working[0] == "cpu"
    for device in working:
        nodes = sluice.nodes(f"{chain} -o {device}.vtp --device {device}")
        assert [node["device"] for node in nodes] == ["cpu", device, device, device, "cpu"]
        assert (sluice.folder / f"{device}.vtp").read_bytes() == (
            sluice.folder / "cpu.vtp"
        ).read_bytes()
        if device == "cuda":
            assert [node["bytes_uploaded"] >= 4 * 64**3 for node in nodes] == [0, 1, 0, 0, 0]
            assert [node["bytes_downloaded"] > 10**5 for node in nodes] == [0, 0, 0, 0, 1]


def test_generated_data_needs_no_vtk(sluice, monkeypatch):
    monkeypatch.setenv("LD_DEBUG", "files")
    loaded = sluice.run("generate --size 8 ! contour --report r.json").stderr
    assert "libsluice_filters" in loaded
    assert "libvtk" not in loaded and "cuda" not in loaded


def test_blocks_keep_their_names_and_share_one_range(sluice):
    sluice("generate --kind sphere --size 9 -o ball.vti")
    sluice("generate --kind noise --size 5 -o noise.vti")
    sluice("group ball.vti noise.vti -o both.vtm")
    sluice("contour both.vtm -o out.vtm")
    out = sluice.info("out.vtm")
    assert out["block_names"] == ["ball", "noise"]
    assert out["point_fields"]["f"]["range"] == pytest.approx([3**0.5 / 2] * 2)
    sluice("histogram both.vtm -o out.json")
    assert sum(json.loads(sluice.read("out.json"))["count"]) == 9**3 + 5**3


def test_a_series_goes_through_whole_or_by_one_step(sluice, series):
    sluice("threshold in.pvd -o out.pvd")
    assert sluice.info("out.pvd")["times"] == [2, 2.5, 3]
    assert sluice.info("out.pvd --step -1")["points"] == 6**3
    sluice("convert in.pvd --time 2.5 -o one.vti")
    assert sluice.info("one.vti")["points"] == 5**3
    assert "--step or --time" in sluice.refusal("convert in.pvd -o one.vtu", 2)
    assert "the steps are 0 to 2" in sluice.refusal("convert in.pvd --step 3 -o one.vtu", 1)
    assert "is an input" in sluice.refusal("convert in.pvd --step 0 -o step6.vti", 1)


def test_a_series_gives_a_table_a_time_column(sluice, series):
    sluice("histogram in.pvd --bins 1 -o all.csv")
    rows = list(csv.DictReader(sluice.read("all.csv").splitlines()))
    assert [(float(row["time"]), int(row["count"])) for row in rows] == [
        (2, 64),
        (2.5, 125),
        (3, 216),
    ]
    sluice("histogram in.pvd --step 1 -o one.csv")
    assert "time" not in sluice.read("one.csv")


def test_a_side_file_replaces_no_file_of_a_series(sluice, series):
    assert "would replace" in sluice.refusal("info in.pvd --report step4.vti", 2)


@pytest.mark.parametrize(
    "command, status, words",
    [
        ("", 2, "a command is needed: calculator"),
        ("contuor box.vtk", 2, "no command is named 'contuor' (did you mean contour?)"),
        ("contour", 2, "contour needs one file"),
        ("contour missing.vtk -o out.vtp", 1, "missing.vtk"),
        ("contour . -o out.vtp", 1, "read: "),
        ("contour box.vtk out.vtp", 2, "an output is named by -o"),
        ("contour box.vtk --values 1 2", 2, "a list has commas"),
        ("contour box.vtk --values 1 --values 2", 2, "put commas between"),
        ("contour box.vtk --values", 2, "--values needs a value"),
        ("contour box.vtk --value 1", 2, "(did you mean --values?); the choices are --field"),
        ("contour box.vtk --values one", 2, "values takes a number, not 'one'"),
        ("contour box.vtk -o out.vtp", 1, "the fields are x, id"),
        ("contour box.vtk --field y -o out.vtp", 1, "no field is named 'y'; the fields are x, id"),
        ("contour box.vtk --field x --component 1", 1, "choose 0 or magnitude"),
        ("contour box.vtk --field x ! histogram -o new/h.csv --field y", 1, "the fields are x, id"),
        ("contour box.vtk --field x -o out.doc", 2, ".vtp"),
        ("contour box.vtk --field x -o out.csv", 2, "cannot hold a mesh"),
        ("contour box.vtk --field x -o box.vtk", 1, "is an input"),
        ("contour box.vtk --field x --report box.vtk", 2, "would replace box.vtk"),
        ("contour box.vtk --field x -o a.vtp --report no/r.json", 1, "cannot write no/r.json"),
        ("contour box.vtk --field x -o a.vtp ! merge-points -o ./a.vtp", 2, "too"),
        ("contour box.vtk --field y --report r.json --save-pipeline p.toml", 1, "'y'"),
        ("threshold missing.vtk --min 2 --max 1", 2, "min"),
        ("threshold box.vtk --min 1,5", 2, "min takes a number, not '1,5'"),
        ("threshold box.vtk --min= --max=1", 2, "min takes a number, not ''"),
        ("threshold box.vtk --keep most", 2, "the choices are all, any, span, points"),
        ("histogram missing.vtk ! contour", 2, "contour takes a mesh, but histogram gives a table"),
        ("histogram box.vtk -o out.vtu", 2, "cannot hold a table"),
        ("generate !", 2, "on each side of '!'"),
        ("generate ! generate", 2, "must begin the chain"),
        ("generate ! merge_points", 2, "(did you mean merge-points?)"),
        ("generate --device gpu", 2, "the choices are auto, cpu, cuda, kokkos"),
        ("generate --threads 0", 2, "threads takes at least 1"),
        ("generate --size 60000 -o out.vti", 1, "generate: out of memory"),
        ("generate ! merge-points --memory-limit 100K", 1, "over the memory limit"),
        ("generate --set generate.sise=3", 2, "(did you mean size?)"),
        ("generate -o a.vti --sweep generate.size=3,4", 2, "put {value} in the path"),
        ("convert box.vtk", 2, "convert needs -o"),
        ("filters treshold", 2, "(did you mean threshold?)"),
        ("run missing.toml", 1, "cannot read missing.toml"),
        ("run box.vtk", 2, "box.vtk:2: this is not TOML"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_file(sluice, command, status, words):
    assert words in sluice.refusal(command, status)


def test_a_gpu_that_is_not_there_is_an_error(sluice, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    line = sluice.refusal("generate --device cuda -o out.vti", 1)
    assert "cuda is not available" in line and "cpu" in line


def test_output_that_cannot_be_printed_is_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run(["sluice", "filters"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, "No space left" in done.stderr) == (1, True)


def test_help_comes_from_the_declarations(sluice):
    assert "merge-points   Joins points" in sluice("--help")
    assert "The number of bins (default: 10)" in sluice("histogram --help")
    assert sluice("help histogram") == sluice("generate ! histogram -h")
    assert "keep = all|any|span|points" in sluice("filters threshold")


def test_the_reference_page_is_current(sluice, repository):
    page = (repository / "docs" / "filters.md").read_text()
    assert page == sluice("filters --markdown"), "./dev sluice filters --markdown > docs/filters.md"


def test_a_plugin_is_a_filter_like_any_other(sluice, plugins):
    assert "--tenths-of-seconds N" in sluice("dawdle --help")
    sluice("dawdle box.vtk --tenths-of-seconds 0 -o out.vti --save-pipeline job.toml")
    assert "tenths_of_seconds = 0" in sluice.read("job.toml")
    assert sluice.info("out.vti")["points"] == 12


def test_a_plugin_that_is_broken_or_takes_a_name_twice_is_reported(sluice, plugins, monkeypatch):
    sluice.write("broken.so", "not a library")
    shutil.copy(next(plugins.glob("*.so")), "copy.so")
    monkeypatch.setenv("SLUICE_PLUGIN_PATH", f"{plugins}:{sluice.folder}")
    done = sluice.run("filters")
    assert (done.returncode, done.stdout.count("dawdle")) == (0, 1)
    assert "broken.so" in done.stderr and "that name is taken" in done.stderr
