"""Importing, threads, signals, forking and exit, each in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import sluice


def test_heavy_libraries_are_loaded_only_when_needed(python):
    script = """
import sys, sluice
sluice.generate(size=8).contour().write("a.vtp")
print(len(sluice.read("a.vtp").histogram().compute()))
print(*{"numpy", "vtkmodules", "pyvista"} & set(sys.modules))
print(*(word for word in ("libvtk", "libQt", ".cuda.so") if word in open("/proc/self/maps").read()))
"""
    assert python(script) == ["3"]


def test_a_plugin_can_be_loaded_later(plugins):
    sluice.load_plugins(plugins)
    assert sluice.generate(size=2).dawdle(tenths_of_seconds=0).compute().n_points == 8
    with pytest.raises(sluice.Error, match="absent.so"):
        sluice.load_plugins("absent.so")


# The signal comes from a thread that can only run if the GIL is released, and the filter would
# take longer than the test is given.
INTERRUPTED = """
import os, signal, threading, sluice
node = sluice.generate(size=2).dawdle(tenths_of_seconds=100_000)
def interrupt():
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
"""


def test_ctrl_c_interrupts_and_leaves_nothing(python):
    script = """
for _ in range(2):
    try:
        interrupt()
        node.write("out.vtu")
    except KeyboardInterrupt:
        print("interrupted")
print(*os.listdir(), node.set(tenths_of_seconds=0).compute().n_points)
"""
    assert python(INTERRUPTED + script) == ["interrupted", "interrupted", "script.py", "8"]


def test_a_handler_that_raises_nothing_lets_the_run_finish(python):
    script = """
signal.signal(signal.SIGINT, lambda *_: print("handled"))
interrupt()
print(node.set(tenths_of_seconds=8).compute(threads=1).n_points)
"""
    assert python(INTERRUPTED + script) == ["handled", "8"]


def test_the_program_ends_cleanly_while_daemon_threads_work(python):
    script = """
import numpy, time
def loop():
    while True:
        sluice.wrap(numpy.arange(99.0), frozen=True).histogram().compute()
for target in (node.compute, loop):
    threading.Thread(target=target, daemon=True).start()
time.sleep(0.2)
"""
    assert python(INTERRUPTED + script) == []


def test_threads_share_nodes():
    from concurrent.futures import ThreadPoolExecutor

    volume = sluice.generate(size=48)
    count = lambda value: volume.contour(values=value / 10).compute().n_cells  # noqa: E731
    expected = list(map(count, range(8)))
    sluice.clear_cache()
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(count, list(range(8)) * 3)) == expected * 3


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_multiprocessing_after_the_parent_has_worked(python, method):
    script = f"""
import multiprocessing, numpy, sluice

if __name__ == "__main__":
    volume = sluice.wrap(sluice.generate(size=64).compute().point_data["f"].reshape(64, 64, 64))
    nodes = [volume.contour(values=value) for value in (0.1, 0.5)]
    expected = [node.compute().points for node in nodes]
    with multiprocessing.get_context("{method}").Pool(2) as pool:
        for mesh, points in zip(pool.map(sluice.MeshNode.compute, nodes), expected):
            print(numpy.array_equal(mesh.points, points))
        try:
            pool.apply(sluice.read("absent.vti").compute)
        except sluice.Error:
            print(volume.histogram().compute().n_rows)
"""
    assert python(script) == ["True", "True", "10"]


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_a_forked_child_has_worker_threads_of_its_own(python):
    script = """
import os, sluice
def threads_after_work():
    sluice.generate(size=2).dawdle(tenths_of_seconds=1).compute()
    sluice.clear_cache()
    return len(os.listdir("/proc/self/task"))
threads_after_work()
if (child := os.fork()) == 0:
    os._exit(threads_after_work())
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) > 1, threads_after_work() > 1)
"""
    assert python(script) == ["True", "True"]


def test_the_stub_lets_mypy_check_a_script():
    Path("script.py").write_text("""import sluice
volume = sluice.generate(kind="sphere", size=[4, 4, 4])
volume.contour(values=[1.5], normals=True).merge_points().write("a.vtp", device="cpu")
rows: int = sluice.read("a.vtp").histogram(bins=3).compute().n_rows
volume.contour(valeus=1)
volume.threshold(keep="most")
volume.histogram().contour()
""")
    done = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "--no-error-summary", "script.py"],
        env={**os.environ, "MYPYPATH": str(Path(sluice.__file__).parents[1]), "PYTHONPATH": ""},
        capture_output=True,
        text=True,
    )
    places = [line.split(": ")[0] for line in done.stdout.splitlines() if ": error:" in line]
    assert places == ["script.py:5", "script.py:6", "script.py:7"], done.stdout + done.stderr
