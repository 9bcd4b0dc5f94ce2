"""Scans and VTKHDF, which are read through VTK, from samples that the tests make."""

import struct
from pathlib import Path

import numpy as np
import pytest
from files_support import (
    SAMPLES,
    assert_refused,
    converted,
    fields,
    points,
    refusal,
    run,
    succeed,
)
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkCommonMath import vtkMatrix4x4
from vtkmodules.vtkIOImage import vtkNIFTIImageWriter, vtkTIFFWriter

VOLUME = np.arange(12 * 8 * 16, dtype=np.uint16).reshape(12, 8, 16)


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


def write_dicom(path="slice.dcm", index=0, syntax="1"):
    """A slice whose rows run along y and are 3 apart, and whose columns run along -z, 2 apart."""

    def element(group, number, kind, value):
        value = struct.pack("<H", value) if kind == b"US" else value + b" " * (len(value) % 2)
        length = (
            struct.pack("<HI", 0, len(value)) if kind == b"OW" else struct.pack("<H", len(value))
        )
        return struct.pack("<HH", group, number) + kind + length + value

    syntax = element(2, 0x10, b"UI", f"1.2.840.10008.1.2.{syntax}\0".encode())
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


@pytest.mark.parametrize(
    ("syntax", "name"),
    [
        ("4.70", "JPEG ("),
        ("4.90", "JPEG 2000"),
        ("5", "RLE"),
        ("1.99", "deflate"),
        ("2", "big-endian"),
    ],
)
def test_dicom_that_is_not_read_is_refused_by_name(syntax, name):
    assert name in refusal(write_dicom(syntax=syntax))


@pytest.mark.parametrize(
    "write",
    [write_nifti, lambda: write_nifti("scan.nii.gz"), write_tiff, write_dicom, write_vtkhdf],
)
def test_a_cut_file_is_refused_on_one_line(write):
    path = write()
    whole = Path(path).read_bytes()
    for percent in (10, 50, 90):
        Path(path).write_bytes(whole[: len(whole) * percent // 100])
        assert_refused(run("convert", path, "-o", "refused.pvd"), path)
