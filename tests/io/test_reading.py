"""What each format means, from small samples and from files that stock VTK writes."""

import gzip
import json
import re
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest
from files_support import (
    SAMPLES,
    assert_same,
    cells,
    converted,
    fields,
    info,
    points,
    read_with_vtk,
    refusal,
    succeed,
)
from vtkmodules import vtkIOLegacy, vtkIOParallelXML, vtkIOXML
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkBitArray, vtkStringArray
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource

FEATURES = SAMPLES / "features"
CLEAN = SAMPLES / "clean"
TETRAHEDRON_FACES = [4, 3, 0, 2, 1, 3, 0, 1, 3, 3, 1, 2, 3, 3, 2, 0, 3]


def with_every_type(dataset):
    random = np.random.default_rng(1)
    count = dataset.GetNumberOfPoints()
    for kind in ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"]:
        array = numpy_to_vtk(random.integers(0, 127, (count, 5)).astype(kind), deep=True)
        array.SetName(kind)
        dataset.GetPointData().AddArray(array)
    words, bits = vtkStringArray(), vtkBitArray()
    for cell in range(dataset.GetNumberOfCells()):
        words.InsertNextValue("é" * (cell * 7 % 40))
        bits.InsertNextValue(cell % 3 == 0)
    for name, array in [("words", words), ("bits", bits)]:
        array.SetName(name)
        dataset.GetCellData().AddArray(array)
    return dataset


def assert_read_as(path, dataset):
    ours = converted(path)
    bits = fields(ours.GetCellData())["bits"]
    assert bits == [int(cell % 3 == 0) for cell in range(dataset.GetNumberOfCells())]
    for each in (ours, dataset):
        each.GetCellData().RemoveArray("bits")
    assert_same(ours, dataset)


@pytest.mark.parametrize("compressor", ["None", "ZLib", "LZ4", "LZMA"])
@pytest.mark.parametrize(
    ("mode", "base64", "big_endian", "header"),
    [("Appended", 0, 0, 64), ("Appended", 1, 1, 32), ("Binary", 1, 0, 32), ("Binary", 1, 1, 64)],
)
def test_every_coding_of_xml(compressor, mode, base64, big_endian, header):
    dataset = with_every_type(read_with_vtk(CLEAN / "hand.vtu"))
    writer = vtkIOXML.vtkXMLUnstructuredGridWriter(file_name="in.vtu", input_data=dataset)
    getattr(writer, f"SetCompressorTypeTo{compressor}")()
    getattr(writer, f"SetDataModeTo{mode}")()
    writer.SetEncodeAppendedData(base64)
    writer.SetByteOrder(0 if big_endian else 1)
    writer.SetHeaderType(header)
    writer.SetBlockSize(200)
    writer.Write()
    assert_read_as("in.vtu", dataset)


@pytest.mark.parametrize("version", [42, 51])
@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("source", ["hand.vtu", "poly_raw.vtp", "rect_raw.vtr", "sgrid_raw.vts"])
def test_every_coding_of_legacy(source, binary, version):
    dataset = with_every_type(read_with_vtk(CLEAN / source))
    writer = vtkIOLegacy.vtkDataSetWriter(file_name="in.vtk", input_data=dataset)
    writer.SetFileType(2 if binary else 1)
    writer.SetFileVersion(version)
    writer.Write()
    assert_read_as("in.vtk", read_with_vtk("in.vtk"))


def test_long_text_is_read_in_parallel_with_the_place_of_a_fault():
    numbers = np.random.default_rng(2).normal(size=300_000)
    head = "# vtk DataFile Version 3.0\n\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 100 100 30\n"
    lines = [*map(repr, numbers.tolist()), "SCALARS g char", *"7" * len(numbers)]
    Path("long.vtk").write_text(head + "POINT_DATA 300000\nSCALARS f double\n" + "\n".join(lines))
    found = fields(converted("long.vtk", ".vti").GetPointData())
    assert found == {"f": numbers.tolist(), "g": [7] * len(numbers)}

    lines[123_456] = "0,5"
    Path("long.vtk").write_text(head + "POINT_DATA 300000\nSCALARS f double\n" + "\n".join(lines))
    assert "line 123464: array 'f' has 123456 of 300000 values, and then '0,5'" in refusal(
        "long.vtk"
    )


@pytest.mark.parametrize("encoding", ["--encoding=binary", "--encoding=ascii"])
def test_a_long_list_of_cells_is_read_in_batches(encoding):
    succeed("generate", "--size=35", "--cells=tetrahedra", "-o", "before.vtu")
    succeed("convert", "before.vtu", encoding, "-o", "cells.vtk")
    succeed("convert", "cells.vtk", "-o", "after.vtu")
    assert Path("after.vtu").read_bytes() == Path("before.vtu").read_bytes()


def test_every_section_of_legacy():
    mesh = converted(FEATURES / "everything.vtk")
    assert cells(mesh) == [(42, TETRAHEDRON_FACES), (5, [1, 2, 4]), (4, [4])]
    assert fields(mesh.GetFieldData()) == {"TIME": [2.5], "notes": ["two words", ""]}
    assert fields(mesh.GetCellData()) == {
        "colour": [[255, 0, 0], [0, 128, 0], [0, 0, 255]],
        "id": [7, 8, 9],
        "flag": [1, 0, 1],
        "any": ["12", "a b", "0.5"],
    }
    data = mesh.GetPointData()
    assert data.GetScalars().GetComponentName(0) == "real part"
    assert (data.GetNormals().GetName(), data.GetTCoords().GetName()) == ("n", "uv")


@pytest.mark.parametrize("name", ["everything.vtk", "coloured.ply", "turned.nrrd", "turned.mha"])
def test_spaces_at_the_ends_of_lines_change_nothing(name):
    Path(name).write_text((FEATURES / name).read_text().replace("\n", " \r\n"))
    succeed("convert", name, "-o", "spaced.vtu")
    succeed("convert", FEATURES / name, "-o", "plain.vtu")
    assert Path("spaced.vtu").read_bytes() == Path("plain.vtu").read_bytes()


def test_pieces_of_an_image_take_what_is_not_a_ghost():
    image = converted(FEATURES / "two_pieces.vti", ".vti")
    assert image.GetExtent() == (2, 5, 0, 1, 0, 0)
    assert image.GetPoint(0) == (1, 3, 3)
    assert fields(image.GetPointData()) == {"f": [2, 3, 4, 5, 12, 13, 14, 15]}
    assert fields(image.GetCellData()) == {"c": [1, 2, 3], "vtkGhostType": [0, 0, 0]}
    assert fields(image.GetFieldData()) == {"note": ["é"]}


def test_pieces_of_meshes_are_appended():
    mesh = converted(FEATURES / "polyhedra.vtu")
    shifted = [4, 3, 4, 6, 5, 3, 4, 5, 7, 3, 5, 6, 7, 3, 6, 4, 7]
    assert cells(mesh) == [(3, [0, 1]), (42, TETRAHEDRON_FACES), (42, shifted)]
    assert fields(mesh.GetCellData()) == {"flag": [0, 1, 1]}

    surface = converted(FEATURES / "two_pieces.vtp", ".vtp")
    assert cells(surface) == [(3, [3, 4]), (5, [0, 1, 2])]
    assert fields(surface.GetCellData()) == {"part": ["b", "a"]}


def test_old_higher_order_hexahedra_are_renumbered():
    assert cells(converted(FEATURES / "old_hexahedron.vtu")) == [(72, [*range(10), 11, 10])]

    ids = " ".join(map(str, range(27)))
    Path("old.vtk").write_text(
        "# vtk DataFile Version 4.2\n\nASCII\nDATASET UNSTRUCTURED_GRID\n"
        f"POINTS 27 float\n{ids} {ids} {ids}\nCELLS 1 28\n27 {ids}\nCELL_TYPES 1\n72\n"
    )
    expected = [(72, [*range(18), 19, 18, *range(20, 27)])]
    assert cells(read_with_vtk("old.vtk")) == expected
    assert cells(converted("old.vtk")) == cells(converted("old.vtk", ".vtk")) == expected


def test_a_partitioned_image_with_ghost_layers():
    source = vtkRTAnalyticSource(whole_extent=(-3, 4, 0, 5, 2, 6))
    writer = vtkIOParallelXML.vtkXMLPImageDataWriter(file_name="in.pvti", ghost_level=1)
    writer.SetInputConnection(source.GetOutputPort())
    writer.SetNumberOfPieces(3)
    writer.SetEndPiece(2)
    writer.Write()
    whole = vtkRTAnalyticSource(whole_extent=(-3, 4, 0, 5, 2, 6))()
    ours = converted("in.pvti", ".vti")
    assert ours.GetExtent() == whole.GetExtent()
    assert fields(ours.GetPointData())["RTData"] == fields(whole.GetPointData())["RTData"]

    text = Path("in.pvti").read_text()
    Path("in.pvti").write_text(text.replace('Source="in_0.vti"', ""))
    assert "pieces" in refusal("in.pvti")


def test_a_few_values_too_many_and_a_name_used_twice_are_remarked_on():
    text = (SAMPLES / "cases/io_neg_inf.vtu").read_text().replace("2.5", "2.5 9")
    array = re.search("<DataArray[^>]*Name=.f.*?</DataArray>", text, re.DOTALL)[0]
    Path("in.vtu").write_text(text.replace(array, array * 2))
    remarks = succeed("convert", "in.vtu", "-o", "out.vtu").stderr
    assert "has 4 values, of which the first 3 are used" in remarks and "read as 'f_2'" in remarks
    values = [0.5, -np.inf, 2.5]
    assert fields(read_with_vtk("out.vtu").GetPointData()) == {"f": values, "f_2": values}


def test_finer_levels_flag_the_cells_they_cover():
    flags = fields(converted(FEATURES / "levels.vthb").GetCellData())["vtkGhostType"]
    assert flags == [0, 8, 0, 0, 0, 0, 0, 0]


@pytest.mark.parametrize("series", ["in.pvd", "in.vtk.series", "step_*.vtk"])
def test_a_series_is_sorted_by_time(series):
    shutil.copy(CLEAN / "poly_ascii.vtk", "step_10.vtk")
    shutil.copy(CLEAN / "hand.vtk", "step_9.vtk")
    steps = [{"name": f"step_{time}.vtk", "time": time} for time in (10, 9)]
    Path("in.vtk.series").write_text(json.dumps({"files": steps}))
    entries = "".join('<DataSet timestep="{time}" file="{name}"/>'.format(**s) for s in steps)
    Path("in.pvd").write_text(
        f'<VTKFile type="Collection"><Collection>{entries}</Collection></VTKFile>'
    )
    assert info(series)["time_steps"] == 2
    assert converted(series, ".vtu", "--step=0").GetNumberOfPoints() == 64
    assert converted(series, ".vtu", "--time=10").GetNumberOfPoints() == 50


def test_properties_of_ply_become_fields():
    result = succeed("convert", FEATURES / "coloured.ply", "-o", "out.vtp")
    assert "left out the list 'texcoord', the element 'edge'" in result.stderr
    surface = read_with_vtk("out.vtp")
    assert fields(surface.GetPointData()) == {
        "RGB": [[255, 0, 0], [0, 255, 0], [0, 0, 255]],
        "wall heat": [[1, 2], [3, 4], [5, 6]],
    }
    assert fields(surface.GetCellData()) == {"region": [-7]}


@pytest.mark.parametrize("name", ["turned.nrrd", "turned.mha"])
def test_volumes_keep_their_orientation(name):
    image = converted(FEATURES / name, ".vti")
    assert points(image).tolist() == [[10, 20, 30], [10, 22, 30], [7, 20, 30], [7, 22, 30]]
    assert [*fields(image.GetPointData()).values()] == [[[1, 5], [2, 6], [3, 7], [4, 8]]]


def test_volumes_in_other_files():
    values = np.arange(24, dtype=">u2")
    for index, half in enumerate(np.split(values, 2)):
        Path(f"slice{index:02}.gz").write_bytes(gzip.compress(b"head" + half.tobytes()))
        Path(f"slice{index}.raw").write_bytes(b"any header" + half.tobytes())
    Path("all.zraw").write_bytes(zlib.compress(values.tobytes()))
    nrrd = "NRRD0004\ntype: ushort\ndimension: 3\nsizes: 4 3 2\nspacings: 1 1 1\nendian: big\n"
    meta = "NDims = 3\nDimSize = 4 3 2\nElementType = MET_USHORT\nElementByteOrderMSB = True\n"
    headers = {
        "a.nhdr": nrrd + "encoding: gz\nbyte skip: 4\ndata file: slice%02d.gz 0 1 1\n",
        "b.mhd": meta + "HeaderSize = -1\nElementDataFile = LIST\nslice0.raw\nslice1.raw\n",
        "c.mhd": meta + "CompressedData = True\nElementDataFile = all.zraw\n",
    }
    for name, text in headers.items():
        Path(name).write_text(text)
        assert [*fields(converted(name, ".vti").GetPointData()).values()] == [values.tolist()]


def test_a_large_compressed_volume_is_unpacked_in_steps():
    values = np.zeros(400**3, np.uint8)
    values[-1] = 9
    header = b"NRRD0004\ntype: uchar\ndimension: 3\nsizes: 400 400 400\nencoding: gzip\n\n"
    packed = gzip.compress(values[:5], 1) + gzip.compress(values[5:], 1)
    Path("in.nrrd").write_bytes(header + packed)
    assert info("in.nrrd")["point_fields"]["ImageScalars"]["range"] == [0, 9]
    Path("in.nrrd").write_bytes(header + packed[:-20])
    assert "cut short" in refusal("in.nrrd")


@pytest.mark.parametrize("is_binary", [False, True])
@pytest.mark.parametrize("is_collection", [False, True])
def test_legacy_blocks(is_binary, is_collection):
    from vtkmodules.vtkFiltersCore import vtkConvertToPartitionedDataSetCollection
    from vtkmodules.vtkIOLegacy import vtkCompositeDataWriter

    tree = read_with_vtk(SAMPLES / "clean/two.vtm")
    tree.SetBlock(3, read_with_vtk(SAMPLES / "clean/image_raw.vti"))
    tree.GetMetaData(3).Set(tree.NAME(), "an image")
    data = vtkConvertToPartitionedDataSetCollection()(tree) if is_collection else tree
    vtkCompositeDataWriter(file_name="tree.vtk", input_data=data, file_type=1 + is_binary).Write()
    found = converted("tree.vtk", ".vtm")
    assert found.GetNumberOfPoints() == tree.GetNumberOfPoints()
    if not is_collection:
        assert (found.GetBlock(2), found.GetMetaData(3).Get(tree.NAME())) == (None, "an image")
        for block in (0, 1, 3):
            assert_same(found.GetBlock(block), tree.GetBlock(block))
    whole = Path("tree.vtk").read_bytes()
    Path("tree.vtk").write_bytes(whole[: whole.rindex(b"ENDCHILD")])
    assert "before ENDCHILD" in refusal("tree.vtk")


def test_obj_splits_a_vertex_only_where_its_corners_differ():
    surface = converted(FEATURES / "seams.obj", ".vtp")
    assert cells(surface) == [(3, [6, 7]), (5, [0, 1, 2]), (9, [0, 3, 4, 5])]
    assert points(surface)[:, 0].tolist() == [0, 1, 1, 1, 0, 5, 0, 1]
    assert fields(surface.GetPointData())["Normals"][2:4] == [[0, 0, 1], [1, 0, 0]]
    assert fields(surface.GetCellData()) == {"GroupIds": [0, 0, 0], "MaterialIds": [1, 0, 1]}
    Path("plain.obj").write_text(
        "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + 3 * "vn 0 0 1\n" + "f 3//3 2//2 1//1"
    )
    assert cells(converted("plain.obj")) == [(5, [2, 1, 0])]
    Path("plain.obj").write_text("v 0 0 0\nv 1 0")
    assert "line 2: the line ends early" in refusal("plain.obj")


@pytest.mark.parametrize("name", ["hand.vtu", "poly_raw.vtp"])
def test_the_parts_of_a_vtkhdf_mesh_from_stock_vtk(name):
    from vtkmodules.vtkCommonDataModel import vtkPartitionedDataSet
    from vtkmodules.vtkIOHDF import vtkHDFWriter

    parts = vtkPartitionedDataSet()
    for part in (0, 1):
        parts.SetPartition(part, read_with_vtk(SAMPLES / "clean" / name))
    parts.GetPartition(1).GetPoints().SetPoint(0, 7, 8, 9)
    vtkHDFWriter(file_name="parts.vtkhdf", input_data=parts).Write()
    found = converted("parts.vtkhdf", ".vtm")
    for part in (0, 1):
        assert_same(found.GetBlock(part), parts.GetPartition(part))
