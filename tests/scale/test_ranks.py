"""Real MPI ranks, on this host."""

import json
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

import chains
import pytest
from results import assert_same, loose_cells


def write_pipeline(path, source):
    """Every chain as a branch. Returns the names of their outputs."""
    lines = ["version = 1", "[nodes.source]", 'type = "read"', f'path = "{source}"']
    outputs = []
    for number, (chain, extension) in enumerate(chains.with_outputs(source.suffix == ".vti")):
        if "--ids" in chain:
            continue  # It would have the source read whole for all.
        feeder = "source"
        outputs.append(f"out{number}{extension}")
        for place, stage in enumerate([*chain.split(" ! "), f"write --path {outputs[-1]}"]):
            kind, *options = stage.split(" --")
            lines += [f"[nodes.n{number}_{place}]", f'type = "{kind}"', f'input = "{feeder}"']
            for option in options:
                key, value = [*shlex.split(option), "true"][:2]
                lines.append(f'{key.replace("-", "_")} = "{value}"')
            feeder = f"n{number}_{place}"
    path.parent.mkdir()
    path.write_text("\n".join(lines))
    return outputs


@pytest.mark.parametrize(
    ("source", "runs"),
    [
        ("image.vti", [(1, 1), (2, 2), (3, 7), (4, 4), (4, 2)]),
        ("ghosts.pvtu", [(3, 3)]),
        ("ids.pvtu", [(4, 7)]),
        ("blocks.vtm", [(2, 3)]),
    ],
)
def test_ranks_give_what_one_process_does(sluice, inputs, source, runs):
    outputs = write_pipeline(sluice.folder / "whole/job.toml", inputs / source)
    sluice("run whole/job.toml")
    for ranks, pieces in runs:
        folder = sluice.folder / f"{ranks}-{pieces}"
        write_pipeline(folder / "job.toml", inputs / source)
        option = "" if pieces == ranks else f"--pieces {pieces}"
        report = sluice.report(f"run {folder}/job.toml {option}", ranks)
        assert (report.get("pieces", 1), len(report.get("ranks", [0]))) == (pieces, ranks)
        for output in outputs:
            assert_same(folder / output, sluice.folder / "whole" / output)


@pytest.mark.parametrize("extension", ["pvtp", "vtkhdf"])
def test_more_ranks_than_layers_write_each_cell_once(sluice, with_vtk, extension):
    chain = "generate --size 20,20,4 ! contour --values 0.1"
    sluice(f"{chain} -o whole.vtp")
    done = sluice(f"{chain} -o cut.{extension}", ranks=4)
    assert done.stdout.count("wrote") == 1
    assert loose_cells(sluice.folder / f"cut.{extension}") == loose_cells(
        sluice.folder / "whole.vtp"
    )


def test_ranks_share_the_cores_and_send_no_mesh_for_a_partitioned_output(sluice):
    ranks = sluice.report("generate --size 64 ! contour --values 0.1 -o out.pvtp", 2)["ranks"]
    assert [rank["threads"] for rank in ranks] == [max(len(os.sched_getaffinity(0)) // 2, 1)] * 2
    assert all(0 < rank["bytes_sent"] < 10_000 for rank in ranks)


@pytest.fixture
def series(sluice):
    sluice("generate -o 'step{value}.vti' --sweep generate.size=6,7,8,9,10")
    return "'step*.vti'"


@pytest.mark.parametrize(("ranks", "steps"), [(2, "step*.vti"), (3, "step*.vti"), (3, "two*.vti")])
def test_steps_come_out_in_order(sluice, series, with_vtk, ranks, steps):
    for size in (7, 9):
        (sluice.folder / f"two{size}.vti").hardlink_to(sluice.folder / f"step{size}.vti")

    def chain(name):
        return (
            f"contour '{steps}' -o {name}/a.pvd ! calculator --expression x -o {name}/b.vtkhdf"
            f" ! histogram -o {name}/c.json ! histogram --field count"
        )

    whole, shared = sluice(chain("whole")), sluice(chain("shared"), ranks)
    assert shared.stdout.split("wrote")[0] == whole.stdout.split("wrote")[0]
    for name in ("a.pvd", "c.json"):
        assert (sluice.folder / "shared" / name).read_text() == (
            sluice.folder / "whole" / name
        ).read_text()
    for step in (sluice.folder / "whole/a").iterdir():
        assert_same(sluice.folder / "shared/a" / step.name, step)
    cells = [
        sluice(f"measure {name}/b.vtkhdf --carry none -o {name}.json")
        and json.loads((sluice.folder / f"{name}.json").read_text())
        for name in ("whole", "shared")
    ]
    assert (cells[0]["time"], cells[0]["cells"]) == (cells[1]["time"], cells[1]["cells"])


def test_a_failure_on_one_rank_ends_all_with_one_message(sluice):
    sluice("generate --size 12 ! threshold -o in.pvtu --pieces 3")
    sluice("contour in.pvtu --values 0.5 -o out.pvtp")
    last = sorted((sluice.folder / "in").iterdir())[-1]
    last.write_bytes(last.read_bytes()[:300])
    assert last.name in sluice.refusal("contour in.pvtu --values 0.1 -o out.pvtp", ranks=3)


def test_a_failure_in_one_step_ends_all_with_one_message(sluice, series):
    (sluice.folder / "step9.vti").write_text("<VTKFile")
    assert "step9.vti" in sluice.refusal(f"contour {series} -o out.pvd", ranks=2)


def test_wrong_usage_is_reported_once(sluice):
    assert "--sise" in sluice.refusal("generate --sise 4", ranks=3, status=2)


def test_ranks_with_different_commands_are_refused(sluice):
    refusal = sluice.refusal("generate --size 4 : -n 1 sluice generate --size 5", ranks=1, status=2)
    assert "SLUICE_MPI=off" in refusal


def descendants(process):
    listed = [path.read_text() for path in Path(f"/proc/{process}/task").glob("*/children")]
    children = [int(word) for text in listed for word in text.split()]
    return children + [further for child in children for further in descendants(child)]


def is_writing(process):
    return any("/out/" in str(link.resolve()) for link in Path(f"/proc/{process}/fd").iterdir())


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def test_a_killed_rank_ends_the_others_and_leaves_no_file(sluice):
    command = "generate --size 100,100,1000000 --kind noise ! contour --values 1e-6"
    command += " -o out.pvtp --pieces 2000"
    with subprocess.Popen(
        sluice.words(command, 3), cwd=sluice.folder, stdout=subprocess.DEVNULL
    ) as run:
        try:
            deadline = time.monotonic() + 60
            writers = []
            while not writers and time.monotonic() < deadline and run.poll() is None:
                time.sleep(0.05)
                try:
                    started = descendants(run.pid)
                    writers = [process for process in started if is_writing(process)]
                except OSError:
                    continue
            os.kill(writers[-1], signal.SIGKILL)
            assert run.wait(timeout=20) != 0
        finally:
            run.terminate()
    while any(map(is_running, started)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_running, started))
    assert not sluice.files()


def test_a_plain_run_does_not_load_mpi(sluice, monkeypatch):
    monkeypatch.setenv("LD_DEBUG", "files")
    loaded = sluice("generate --size 4 --pieces 2 ! contour").stderr
    assert "libsluice_dataflow" in loaded
    assert "libmpi" not in loaded
