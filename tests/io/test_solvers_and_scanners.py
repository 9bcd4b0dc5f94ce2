"""The formats that are read through VTK, from samples that the tests make."""

import struct
from pathlib import Path

import numpy as np
import pytest
from files_support import (
    SAMPLES,
    assert_refused,
    converted,
    fields,
    info,
    points,
    read_with_vtk,
    refusal,
    run,
    succeed,
)
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkCommonMath import vtkMatrix4x4
from vtkmodules.vtkIOImage import vtkNIFTIImageWriter, vtkTIFFWriter

VOLUME = np.arange(12 * 8 * 16, dtype=np.uint16).reshape(12, 8, 16)
CUBE = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]


def volume():
    image = vtkImageData(dimensions=VOLUME.shape[::-1], spacing=(2, 3, 4))
    image.GetPointData().SetScalars(numpy_to_vtk(VOLUME.ravel(), deep=True))
    return image


def only_field(image):
    (values,) = fields(image.GetPointData()).values()
    return values


def write_nifti(name="scan.nii"):
    matrix = vtkMatrix4x4()
    matrix.DeepCopy([0, -1, 0, 10, 1, 0, 0, 20, 0, 0, 1, 30, 0, 0, 0, 1])
    writer = vtkNIFTIImageWriter(file_name=name, input_data=volume(), rescale_slope=0.5)
    writer.SetQFormMatrix(matrix)
    writer.Write()
    return name


def write_tiff():
    vtkTIFFWriter(file_name="stack.tif", input_data=volume()).Write()
    return "stack.tif"


def write_dicom(path="slice.dcm", index=0):
    """A slice whose rows run along y and are 3 apart, and whose columns run along -z, 2 apart."""

    def element(group, number, kind, value):
        value = struct.pack("<H", value) if kind == b"US" else value + b" " * (len(value) % 2)
        length = (
            struct.pack("<HI", 0, len(value)) if kind == b"OW" else struct.pack("<H", len(value))
        )
        return struct.pack("<HH", group, number) + kind + length + value

    syntax = element(2, 0x10, b"UI", b"1.2.840.10008.1.2.1\0")
    elements = [
        (0x18, 0x50, b"DS", b"1"),
        (0x20, 0x32, b"DS", f"{10 - 4 * index}\\20\\30".encode()),
        (0x20, 0x37, b"DS", b"0\\1\\0\\0\\0\\-1"),
        (0x28, 0x10, b"US", VOLUME.shape[1]),
        (0x28, 0x11, b"US", VOLUME.shape[2]),
        (0x28, 0x30, b"DS", b"3\\2"),
        (0x28, 0x100, b"US", 16),
        (0x28, 0x103, b"US", 0),
        (0x28, 0x1052, b"DS", b"-1000"),
        (0x28, 0x1053, b"DS", b"1"),
        (0x7FE0, 0x10, b"OW", VOLUME[index].tobytes()),
    ]
    head = bytes(128) + b"DICM" + element(2, 0, b"UL", struct.pack("<I", len(syntax))) + syntax
    Path(path).write_bytes(head + b"".join(element(*each) for each in elements))
    return path


def write_exodus():
    from vtkmodules.vtkIOExodus import vtkExodusIIWriter

    mesh = read_with_vtk(SAMPLES / "clean/hand.vtu")
    vtkExodusIIWriter(file_name="block.exo", input_data=mesh, store_doubles=1).Write()
    return "block.exo"


def write_ensight():
    Path("cube.case").write_text(
        "FORMAT\ntype: ensight gold\nGEOMETRY\nmodel: cube.geo\n"
        "VARIABLE\nscalar per node: 1 heat heat.*\nTIME\ntime set: 1\nnumber of steps: 2\n"
        "filename start number: 0\nfilename increment: 1\ntime values: 0.5 1.5\n"
    )
    coordinates = "".join(f"{value:12.5e}\n" for value in np.transpose(CUBE).ravel())
    ids = "".join(f"{corner:10}" for corner in range(1, 9))
    Path("cube.geo").write_text(
        f"a\nb\nnode id off\nelement id off\npart\n{1:10}\ncube\ncoordinates\n{8:10}\n"
        f"{coordinates}hexa8\n{1:10}\n{ids}\n"
    )
    for step in (0, 1):
        values = "".join(f"{10 * step + corner:12.5e}\n" for corner in range(8))
        Path(f"heat.{step}").write_text(f"heat\npart\n{1:10}\ncoordinates\n{values}")
    return "cube.case"


def write_openfoam():
    def write(name, kind, body):
        path = Path("cube", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        head = f"FoamFile {{ version 2.0; format ascii; class {kind}; object {path.name}; }}\n"
        path.write_text(head + body + "\n")

    corners = " ".join("({} {} {})".format(*corner) for corner in CUBE)
    faces = "4(0 3 2 1) 4(4 5 6 7) 4(0 1 5 4) 4(1 2 6 5) 4(2 3 7 6) 4(3 0 4 7)"
    write("system/controlDict", "dictionary", "deltaT 1; writeControl timeStep; writeInterval 1;")
    write("constant/polyMesh/points", "vectorField", f"8({corners})")
    write("constant/polyMesh/faces", "faceList", f"6({faces})")
    write("constant/polyMesh/owner", "labelList", "6(0 0 0 0 0 0)")
    write("constant/polyMesh/neighbour", "labelList", "0()")
    write(
        "constant/polyMesh/boundary", "polyBoundaryMesh", "1(w {type wall; nFaces 6; startFace 0;})"
    )
    for time in (1, 2):
        body = f"dimensions [0 0 0 0 0 0 0]; internalField uniform {5 * time};"
        write(f"{time}/p", "volScalarField", body + "boundaryField {w {type zeroGradient;}}")
    Path("cube/cube.foam").touch()
    return "cube/cube.foam"


def write_vtkhdf():
    succeed("convert", SAMPLES / "clean/hand.vtu", "-o", "block.vtkhdf")
    return "block.vtkhdf"


@pytest.mark.parametrize("name", ["scan.nii", "scan.nii.gz"])
def test_nifti_is_placed_and_rescaled(name):
    image = converted(write_nifti(name), ".vti")
    assert only_field(image) == (VOLUME.ravel() / 2).tolist()
    np.testing.assert_allclose(points(image)[[0, -1]], [[10, 20, 30], [-11, 50, 74]], atol=1e-4)


def test_tiff_pages_and_slices_make_one_volume():
    assert only_field(converted(write_tiff(), ".vti")) == VOLUME.ravel().tolist()
    Path("slices").mkdir()
    writer = vtkTIFFWriter(file_prefix="slices/z", file_pattern="{:s}{:d}.tif", input_data=volume())
    writer.Write()
    for path in ["slices", "slices/z*.tif"]:
        image = converted(path, ".vti")
        assert image.GetDimensions() == (16, 8, 12)
        assert only_field(image) == VOLUME.ravel().tolist()


def test_dicom_slices_are_sorted_and_placed():
    Path("scan").mkdir()
    for index in range(len(VOLUME)):
        write_dicom(f"scan/IM{index * 5 % 12}", index)
    image = converted("scan", ".vti")
    assert only_field(image) == (VOLUME.ravel().astype(int) - 1000).tolist()
    assert points(image)[[0, -1]].tolist() == [[10, 20, 30], [10 - 4 * 11, 20 + 2 * 15, 30 - 3 * 7]]
    Path("scan/IM3").unlink()
    assert "not evenly spaced" in refusal("scan")


def test_exodus():
    found, original = info(write_exodus()), info(SAMPLES / "clean/hand.vtu")
    assert (found["points"], found["cell_types"]) == (64, {"12": 27})
    assert found["point_fields"]["temp"] == original["point_fields"]["temp"]


def test_ensight():
    mesh = converted(write_ensight(), ".vtu", "--time=1.5")
    assert points(mesh).tolist() == [list(corner) for corner in CUBE]
    assert fields(mesh.GetPointData()) == {"heat": list(range(10, 18))}
    Path("cube.geo").write_text(Path("cube.geo").read_text().replace("7         8", "7        80"))
    assert "point 79 of 8" in refusal("cube.case")


def test_openfoam():
    for path in [write_openfoam(), "cube"]:
        mesh = converted(path, ".vtu", "--time=2")
        assert (mesh.GetCellType(0), fields(mesh.GetCellData())["p"]) == (12, [10])


@pytest.mark.parametrize(
    ("write", "part"),
    [
        (write_nifti, None),
        (lambda: write_nifti("scan.nii.gz"), None),
        (write_tiff, None),
        (write_dicom, None),
        (write_exodus, None),
        (write_vtkhdf, None),
        (write_ensight, "cube.geo"),
        (write_ensight, "heat.0"),
        (write_openfoam, "cube/constant/polyMesh/faces"),
    ],
)
def test_a_cut_file_is_refused_on_one_line(write, part):
    path = write()
    whole = Path(part or path).read_bytes()
    for percent in (10, 50, 90):
        Path(part or path).write_bytes(whole[: len(whole) * percent // 100])
        assert_refused(run("convert", path, "-o", "refused.pvd"), path)
