"""What other programs make of our files, and that nothing is lost when writing fails."""

import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import meshio
import numpy as np
import pytest
from files_support import (
    SAMPLES,
    assert_same,
    cells,
    converted,
    fields,
    points,
    read_with_vtk,
    run,
    succeed,
)
from vtkmodules.vtkFiltersCore import vtkMassProperties
from vtkmodules.vtkIOGeometry import vtkOBJReader, vtkSTLReader
from vtkmodules.vtkIOPLY import vtkPLYReader

CLEAN = SAMPLES / "clean"
FEATURES = SAMPLES / "features"
ENCODINGS = ["--encoding=compressed", "--encoding=binary", "--encoding=ascii"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "name", ["hand.vtu", "poly_raw.vtp", "image_raw.vti", "rect_raw.vtr", "sgrid_raw.vts"]
)
def test_stock_vtk_reads_each_kind_in_each_format(name, encoding):
    original = read_with_vtk(CLEAN / name)
    for extension in {Path(name).suffix, ".vtu", ".vtk", ".vtkhdf"}:
        assert_same(converted(CLEAN / name, extension, encoding), original)


@pytest.mark.parametrize("encoding", ENCODINGS[1:])
@pytest.mark.parametrize("extension", [".vtu", ".vtk", ".vtkhdf"])
def test_stock_vtk_reads_polyhedra_and_strings(extension, encoding):
    original = converted(FEATURES / "everything.vtk")
    if extension == ".vtkhdf":
        original.GetCellData().RemoveArray("any")
    assert_same(converted(FEATURES / "everything.vtk", extension, encoding), original)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("extension", [".vtu", ".vtk"])
def test_meshio_reads_our_files(extension, encoding):
    original = read_with_vtk(CLEAN / "hand.vtu")
    succeed("convert", CLEAN / "hand.vtu", encoding, "-o", "out" + extension)
    mesh = meshio.read("out" + extension)
    np.testing.assert_equal(mesh.points, points(original))
    assert mesh.cells_dict["hexahedron"].tolist() == [ids for _, ids in cells(original)]
    assert mesh.point_data["temp"].ravel().tolist() == fields(original.GetPointData())["temp"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    ("size", "theirs", "order"),
    [("30,20,20", "hexahedron", [0, 1, 3, 2, 4, 5, 7, 6]), ("4,3,1", "quad", [0, 1, 3, 2])],
)
def test_meshio_reads_voxels_and_pixels_and_we_get_them_back(size, theirs, order, encoding):
    succeed("generate", "--size", size, "-o", "image.vti")
    expected = cells(read_with_vtk("image.vti"))
    for name in ["out.vtu", "out.vtk"]:
        succeed("threshold", "image.vti", "--min=-9", encoding, "-o", name)
        found = meshio.read(name).cells_dict[theirs]
        assert found[:, order].tolist() == [ids for _, ids in expected]
        assert cells(converted(name)) == expected
    assert cells(read_with_vtk("out.vtu")) == expected


def test_voxels_among_other_cells_reach_meshio():
    succeed("generate", "--size=30,20,20", "-o", "part1.vti")
    succeed("generate", "--size=2", "--cells=tetrahedra", "-o", "part0.vtu")
    Path("both.vtm").write_text(
        '<VTKFile type="vtkMultiBlockDataSet"><vtkMultiBlockDataSet><DataSet file="part0.vtu"/>'
        '<DataSet file="part1.vti"/></vtkMultiBlockDataSet></VTKFile>'
    )
    voxels = np.array([ids for _, ids in cells(read_with_vtk("part1.vti"))]) + 8
    for name in ["out.vtu", "out.vtk"]:
        succeed("convert", "both.vtm", "-o", name)
        found = meshio.read(name).cells_dict["hexahedron"]
        np.testing.assert_equal(found[:, [0, 1, 3, 2, 4, 5, 7, 6]], voxels)
    assert cells(converted("out.vtk")) == cells(read_with_vtk("out.vtu"))


@pytest.mark.parametrize("encoding", ENCODINGS[1:])
@pytest.mark.parametrize(
    ("name", "reader"), [("a.stl", vtkSTLReader), ("a.ply", vtkPLYReader), ("a.obj", vtkOBJReader)]
)
def test_stock_vtk_reads_our_surfaces(name, reader, encoding):
    def corners(surface):
        return points(surface)[[ids for _, ids in cells(surface)]]

    succeed("convert", CLEAN / "poly_raw.vtp", encoding, "-o", name)
    original = read_with_vtk(CLEAN / "poly_raw.vtp")
    np.testing.assert_equal(corners(reader(file_name=name)()), corners(original))


def test_stl_takes_concave_polygons_and_strips_and_says_what_it_leaves_out():
    Path("in.vtk").write_text(
        "# vtk DataFile Version 3.0\n\nASCII\nDATASET POLYDATA\nPOINTS 8 float\n"
        "0 0 0  3 0 0  3 3 0  2 3 0  2 1 0  1 1 0  1 3 0  0 3 0\n"
        "POLYGONS 1 9\n8 7 6 5 4 3 2 1 0\nTRIANGLE_STRIPS 1 5\n4 5 6 4 3\nLINES 1 3\n2 0 1\n"
        "CELL_DATA 3\nSCALARS part int\n1 2 3\n"
    )
    assert "left out 1 lines, 'part'" in succeed("convert", "in.vtk", "-o", "out.stl").stderr
    surface = vtkSTLReader(file_name="out.stl")()
    a, b, c = points(surface)[[ids for _, ids in cells(surface)]].transpose(1, 0, 2)
    assert (np.cross(b - a, c - a)[:, 2] < 0).all()
    area = vtkMassProperties(input_data=surface)
    assert area.GetSurfaceArea() == pytest.approx(9)


def test_a_turned_image_keeps_its_place_in_every_format():
    original = converted(FEATURES / "two_pieces.vti", ".vti")
    for extension in [".vtk", ".vts", ".vtp", ".vtkhdf"]:
        written = converted(FEATURES / "two_pieces.vti", extension)
        np.testing.assert_equal(points(written), points(original))
        assert fields(written.GetPointData()) == fields(original.GetPointData())


def test_a_flat_image_keeps_its_place_in_vtkhdf():
    succeed("generate", "--kind=noise", "--size=1,3,4", "-o", "flat.vti")
    written, original = converted("flat.vti", ".vtkhdf"), read_with_vtk("flat.vti")
    assert_same(written, original)


@pytest.mark.parametrize("extension", [".vtm", ".vtkhdf"])
def test_stock_vtk_reads_our_blocks(extension):
    original, tree = read_with_vtk(CLEAN / "two.vtm"), converted(CLEAN / "two.vtm", extension)
    for block in (0, 1):
        assert_same(tree.GetBlock(block), original.GetBlock(block))


def test_stock_vtk_reads_each_step_of_a_series():
    succeed("convert", CLEAN / "two.pvd", "-o", "out.vtkhdf")
    succeed("convert", "out.vtkhdf", "-o", "out.pvd")
    for step, name in enumerate(["a.vtu", "b.vtu"]):
        original = read_with_vtk(CLEAN / "pieces" / name)
        assert_same(read_with_vtk("out.vtkhdf", time=step), original)
        assert_same(read_with_vtk(f"out/step_000{step}.vtu"), original)


def test_vtkhdf_says_that_a_lone_step_loses_its_time():
    picked = succeed("convert", CLEAN / "two.pvd", "--step=1", "-o", "out.vtkhdf")
    assert "left out the time 1 " in picked.stderr
    assert succeed("convert", CLEAN / "pieces" / "a.vtu", "-o", "out.vtkhdf").stderr == ""


def test_every_step_of_blocks_in_vtkhdf_is_its_own():
    import h5py

    for step in (0, 1):
        succeed("generate", f"--size={3 + step}", "--cells=hexahedra", "-o", f"step{step}.vtm")
    succeed("convert", "step*.vtm", "-o", "out.vtkhdf")
    assert read_with_vtk("out.vtkhdf", time=1).GetNumberOfPoints() == 64
    with h5py.File("out.vtkhdf", "a") as file:
        del file["VTKHDF/Steps"]  # As other programs write it.
    assert converted("out.vtkhdf", ".vtu", "--step=1").GetNumberOfPoints() == 64


def test_a_format_that_cannot_hold_the_data_names_one_that_can():
    for extension in [".vti", ".vtr", ".vts", ".vtp", ".stl"]:
        result = run("convert", CLEAN / "hand.vtu", "-o", "new/out" + extension)
        assert result.returncode == 1 and ".vtu" in result.stderr.split("out.")[1]
    assert os.listdir() == []


def test_an_input_is_never_replaced():
    shutil.copytree(CLEAN / "pieces", "pieces")
    shutil.copy(CLEAN / "two.pvtu", "two.pvtu")
    Path("link.vtu").symlink_to("pieces/b.vtu")
    succeed("convert", "two.pvtu", "-o", "blocks.vtm")
    for source, output in [
        ("two.pvtu", "pieces/../pieces/a.vtu"),
        ("two.pvtu", "link.vtu"),
        ("blocks/block_0.vtu", "blocks.vtm"),
    ]:
        before = Path(output).read_bytes()
        result = run("convert", source, "-o", output)
        assert result.returncode != 0 and "input" in result.stderr
        assert Path(output).read_bytes() == before


def test_a_replaced_file_keeps_its_link_and_permissions():
    Path("real.vtu").touch(mode=0o600)
    Path("link.vtu").symlink_to("real.vtu")
    succeed("convert", CLEAN / "hand.vtu", "-o", "link.vtu")
    assert Path("link.vtu").is_symlink()
    assert Path("real.vtu").stat().st_mode & 0o777 == 0o600
    assert read_with_vtk("real.vtu").GetNumberOfCells() == 27


@pytest.mark.parametrize("name", ["out.vtu", "out.vtk", "out.pvd", "out.vtkhdf"])
def test_a_full_disk_leaves_the_earlier_file(name):
    def fill_the_disk_early():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    Path(name).write_text("earlier")
    result = run("generate", "--size=40", "-o", name, preexec_fn=fill_the_disk_early)
    assert result.returncode == 1 and result.stderr.count("\n") == 1, result.stderr
    assert "File too large" in result.stderr
    assert os.listdir() == [name] and Path(name).read_text() == "earlier"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_the_earlier_file(stop):
    Path("out.vtu").write_text("earlier")
    command = ["sluice", "generate", "--size=200", "--encoding=ascii", "-o", "out.vtu"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        counters = Path(f"/proc/{process.pid}/io")
        while int(counters.read_text().split()[3]) < 1_000_000:
            time.sleep(0.002)
        process.send_signal(stop)
    assert process.returncode in (130, -signal.SIGKILL)
    assert os.listdir() == ["out.vtu"] and Path("out.vtu").read_text() == "earlier"
