import csv
import os
import pty
import re
import shutil
import signal
import subprocess

import pytest

JOB = """version = 1

[nodes.box]
type = "read"
path = "../box.vtk"

[nodes.cut]
type = "contour"
input = "box"
field = "x"
values = [0.5]

[nodes.out]
type = "write"
input = "cut"
path = "cut.vtp"
"""


@pytest.fixture
def job(sluice):
    (sluice.folder / "jobs").mkdir()
    sluice.write("jobs/job.toml", JOB)


def test_the_example_runs_and_says_what_it_did(sluice, repository):
    shutil.copytree(repository / "examples", "examples", ignore=shutil.ignore_patterns("output"))
    said = sluice("run examples/isosurface.toml")
    assert "wrote examples/output/surface.vtp" in said
    assert sluice.info("examples/output/surface.vtp")["cell_types"].keys() == {"5"}
    rows = csv.DictReader(sluice.read("examples/output/histogram.csv").splitlines())
    assert sum(int(row["count"]) for row in rows) == sluice.info("examples/gyroid.vti")["points"]


def test_the_example_data_is_what_its_command_makes(sluice, repository):
    pipeline = (repository / "examples" / "isosurface.toml").read_text()
    sluice(re.search(r"sluice (generate .*)", pipeline).group(1))
    assert sluice.info("examples/gyroid.vti") == sluice.info(repository / "examples" / "gyroid.vti")


def test_the_pipeline_in_the_manual_has_no_mistakes(sluice, repository):
    manual = (repository / "docs" / "pipelines.md").read_text()
    sluice.write("job.toml", "\n".join(re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)))
    assert sluice("run job.toml --check").startswith("no mistakes")


def test_paths_are_relative_to_the_file_and_set_overrides(sluice, job):
    sluice("run jobs/job.toml")
    assert sluice.info("jobs/cut.vtp")["bounds"][:2] == [10.5, 10.5]
    sluice("run jobs/job.toml --set cut.values=0.25,1.5 --set out.path=here.vtp")
    assert sluice.info("here.vtp")["bounds"][:2] == [10.25, 11.5]


def test_a_sweep_reads_once_and_writes_each_value(sluice, job):
    nodes = sluice.nodes(
        "run jobs/job.toml --sweep cut.values=0.5,1.50 --set out.path=x{value}.vtp"
    )
    assert [(node["name"], node.get("sweep"), node["executions"]) for node in nodes] == [
        ("box", None, 1),
        ("cut", "0.5", 1),
        ("out", "0.5", 1),
        ("cut", "1.50", 1),
        ("out", "1.50", 1),
    ]
    assert [sluice.info(name)["bounds"][0] for name in ("x0.5.vtp", "x1.50.vtp")] == [10.5, 11.5]


def test_a_sweep_may_have_more_outputs_than_files_can_be_open(sluice):
    sweep = "contour.values=" + ",".join(str(i / 100) for i in range(100))
    command = f"ulimit -Sn 40; sluice contour box.vtk --field x -o {{}}.vtp -q --sweep {sweep}"
    subprocess.run(["bash", "-c", command], check=True)
    assert len(list(sluice.folder.glob("*.vtp"))) == 100


def test_check_reports_every_mistake_and_runs_nothing(sluice, job):
    assert sluice("run jobs/job.toml --check") == "no mistakes in 3 nodes\n"
    assert not os.path.exists("jobs/cut.vtp")
    sluice.write("bad.toml", JOB.replace("values", "valeus").replace('= "cut"', '= "cat"'))
    done = sluice.run("run bad.toml --check")
    assert done.returncode == 2
    assert [line.split(";")[0] for line in done.stderr.splitlines()] == [
        "bad.toml:11: cut: no parameter of contour is named 'valeus' (did you mean values?)",
        "bad.toml:15: out: no node is named 'cat' (did you mean cut?)",
    ]
    assert "bad.toml:11:" in sluice.refusal("run bad.toml", 2)


def test_a_cycle_and_a_later_version_are_refused(sluice, job):
    assert "cycle: cut -> cut" in sluice.refusal("run jobs/job.toml --set cut.input=cut", 2)
    sluice.write("later.toml", JOB.replace("version = 1", "version = 2"))
    assert "version 2" in sluice.refusal("run later.toml", 2)


def test_a_saved_pipeline_does_the_same_from_anywhere(sluice, series):
    os.mkdir("saved")
    sluice(
        "threshold in.pvd --time 2.5 --invert --min 1.1 ! contour --normals --carry none "
        "--sweep contour.values=0.4,0.6 -o 'out/a \"b\" {value}.vtp' --encoding ascii "
        "--save-pipeline saved/job.toml"
    )
    first = sluice.files()
    assert len(os.listdir("out")) == 2
    shutil.rmtree("out")
    subprocess.run(["sluice", "run", sluice.folder / "saved/job.toml", "-q"], cwd="/", check=True)
    assert sluice.files() == first
    assert str(sluice.folder) not in sluice.read("saved/job.toml")


def read_until(descriptor, text):
    seen = b""
    while text not in seen:
        more = os.read(descriptor, 4096)
        assert more, seen
        seen += more
    return seen


SLOW = "sluice convert box.vtk -o box.vti ! dawdle --tenths-of-seconds 6000 -o slow.vti --threads 1"


@pytest.mark.parametrize("extra", ["", "--deaf"])
def test_ctrl_c_stops_the_run_and_leaves_the_files_as_they_were(sluice, plugins, extra):
    sluice.write("slow.vti", "an earlier result")
    before = sluice.files()
    with subprocess.Popen(f"{SLOW} --verbose {extra}".split(), stderr=subprocess.PIPE) as process:
        read_until(process.stderr.fileno(), b"dawdle: dawdle")
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=60) == 130
    assert sluice.files() == before


def test_long_work_shows_a_bar_on_a_terminal_and_lines_elsewhere(sluice, plugins, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    shown = []
    for ours, theirs in (pty.openpty(), os.pipe()):
        with subprocess.Popen(SLOW.split(), stderr=theirs) as process:
            os.close(theirs)
            shown.append(read_until(ours, b"(dawdle)"))
            process.terminate()
        os.close(ours)
    assert re.search(rb"\r\[#+\.+\] \d+%, dawdle", shown[0])
    assert re.search(rb"^sluice: \d+%, dawdle \(dawdle\)\n", shown[1], re.MULTILINE)
    assert b"\r" not in shown[1]
