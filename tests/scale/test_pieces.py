"""The answer does not depend on the split."""

import json
import re

import chains
import pytest
from conftest import make_image, save
from results import assert_same, leaves, loose_cells, mesh_result, read
from vtkmodules.vtkIOXML import vtkXMLImageDataWriter

# Sources, filters of several inputs, and those with tests of their own.
OUTSIDE_CHAINS = {
    "generate",
    "generate-flow",
    "read",
    "write",
    "group",
    "resample",
    "smooth",
    "decimate",
}

SPLITS = {
    "image.vti": (1, 2, 3, 7, 22),
    "flat.vti": (3,),
    "curved.vts": (7,),
    "ghosts.pvtu": (2, 7),
    "ids.pvtu": (3, 9),
    "plain.pvtu": (3,),
    "blocks.vtm": (2, 7),
}


@pytest.mark.parametrize(
    ("source", "chain", "extension"),
    [
        (source, chain, extension)
        for source in SPLITS
        for chain, extension in chains.with_outputs(source.endswith((".vti", ".vts")))
    ],
)
def test_pieces_give_what_the_whole_does(sluice, inputs, source, chain, extension):
    sluice(chains.command(chain, inputs / source, f"whole{extension}"))
    for count in SPLITS[source]:
        output = f"cut{count}{extension}"
        report = sluice.report(f"{chains.command(chain, inputs / source, output)} --pieces {count}")
        assert report.get("pieces", 1) == (1 if "--ids" in chain else count)
        assert_same(sluice.folder / output, sluice.folder / f"whole{extension}")


def test_the_chains_have_every_filter(sluice):
    listed = set(re.findall(r"^\s*([a-z-]+)  ", sluice("filters").stdout, re.MULTILINE))
    words = " ".join(chain for chain, _ in chains.with_outputs(True)).split()
    assert listed - set(words) <= OUTSIDE_CHAINS
    assert "contour" in listed


@pytest.mark.parametrize("name", ["smooth", "decimate"])
def test_stock_filters_get_the_welded_whole(sluice, inputs, with_vtk, name):
    chain = f"contour {inputs}/image.vti --values 0.3 --caps ! {name} ! measure"
    sluice(f"{chain} -o whole.json")
    assert sluice.report(f"{chain} -o cut.json --pieces 3")["pieces"] == 3
    whole, cut = (json.loads((sluice.folder / f).read_text()) for f in ("whole.json", "cut.json"))
    # They go through the points in order, which is not the same.
    assert cut["area"] == pytest.approx(whole["area"], rel=0.02)
    assert cut["open_edges"] == whole["open_edges"]


def test_filters_of_several_inputs_get_each_whole(sluice, inputs):
    (sluice.folder / "job.toml").write_text(
        f"""version = 1
        [nodes]
        image = {{type = "read", path = "{inputs}/image.vti"}}
        mesh = {{type = "read", path = "{inputs}/ids.pvtu"}}
        part = {{type = "threshold", input = "image", min = 0}}
        cut = {{type = "slice", input = "mesh", carry = "none"}}
        sampled = {{type = "resample", input = "part", at = "cut"}}
        both = {{type = "group", input = ["sampled", "part"]}}
        out = {{type = "write", input = "both", path = "whole.vtm"}}"""
    )
    sluice("run job.toml")
    assert sluice.report("run job.toml --set out.path=cut.vtm --pieces 3")["pieces"] == 6
    assert_same(sluice.folder / "cut.vtm", sluice.folder / "whole.vtm")


@pytest.mark.parametrize("kind", ["gyroid", "sphere", "noise"])
def test_generate_makes_slabs(sluice, kind):
    sluice(f"generate --kind {kind} --size 5,6,11 -o whole.vti")
    assert (
        sluice.report(f"generate --kind {kind} --size 5,6,11 -o cut.pvti --pieces 4")["pieces"] == 4
    )
    assert_same(sluice.folder / "cut.pvti", sluice.folder / "whole.vti")


def check_slabs(sluice, source):
    chain = f"contour {source} --count 2 ! calculator --expression x --name x0"
    sluice(f"{chain} -o whole.vtp")
    assert sluice.report(f"{chain} -o cut.vtp --pieces 5")["pieces"] == 5
    assert_same(sluice.folder / "cut.vtp", sluice.folder / "whole.vtp")


@pytest.mark.parametrize("mode", ["SetDataModeToBinary", "SetDataModeToAppended"])
@pytest.mark.parametrize("packing", ["SetCompressorTypeToNone", "SetCompressorTypeToLZ4"])
def test_slabs_of_each_xml_encoding(sluice, mode, packing):
    writer = vtkXMLImageDataWriter()
    getattr(writer, mode)()
    getattr(writer, packing)()
    writer.SetByteOrderToBigEndian()
    writer.SetBlockSize(200)
    save(make_image((5, 7, 11), (0, 0, 0)), sluice.folder / "in.vti", writer)
    check_slabs(sluice, "in.vti")


@pytest.mark.parametrize("name", ["in.vtr", "in.pvti", "in.pvtr", "in.pvts", "in.vtkhdf"])
def test_slabs_of_other_grid_files(sluice, with_vtk, name):
    sluice(f"generate --size 6,7,13 ! point-to-cell --pass-point-data -o {name} --pieces 3")
    check_slabs(sluice, f"{name} --field point:f")


@pytest.mark.parametrize("files", [1, 11])
def test_slabs_of_raw_volumes(sluice, files):
    values = bytes(7 * index * index % 251 for index in range(2 * 5 * 4 * 11))
    names = [f"part{index}.raw" for index in range(files)]
    for index, name in enumerate(names):
        share = len(values) // files
        (sluice.folder / name).write_bytes(values[index * share : (index + 1) * share])
    head = "NRRD0004\ntype: short\ndimension: 3\nsizes: 5 4 11\nendian: big\nencoding: raw\n"
    listed = names[0] if files == 1 else "\n".join(["LIST", *names])
    (sluice.folder / "in.nhdr").write_text(f"{head}data file: {listed}\n")
    check_slabs(sluice, "in.nhdr")


@pytest.mark.parametrize(
    ("source", "original"), [("ghosts.pvtu", "a.vtu"), ("ids.pvtu", "mesh.vtu")]
)
@pytest.mark.parametrize("chain", ["surface", "contour --values 0.6", "connectivity"])
def test_a_file_with_ghosts_or_ids_is_the_mesh_it_was_cut_from(
    sluice, inputs, source, original, chain
):
    def sizes(path, options=""):
        first = chains.command(chain, inputs / path, "out.vtu")
        sluice(f"{first} ! measure --carry none -o out.json {options}")
        measured = json.loads((sluice.folder / "out.json").read_text())
        return read(sluice.folder / "out.vtu").GetNumberOfPoints(), measured

    points, table = sizes(original)
    for options in ("", "--pieces 4"):
        found_points, found = sizes(source, options)
        assert (found_points, found["cells"], found["open_edges"]) == (
            points,
            table["cells"],
            table["open_edges"],
        )
        assert found["area"] == pytest.approx(table["area"], rel=1e-9)


@pytest.mark.parametrize(
    ("chain", "extension"),
    [
        ("contour --values 0.2 --normals", "pvtp"),
        ("threshold --min 0 ! surface", "pvtp"),
        ("threshold --min 1.0", "pvtu"),
        ("clip --value 0", "vtkhdf"),
        ("contour --values 0.2", "vtkhdf"),
    ],
)
def test_partitioned_outputs_have_each_cell_once(sluice, inputs, with_vtk, chain, extension):
    sluice(chains.command(chain, inputs / "image.vti", "whole.vtm"))
    sluice(f"{chains.command(chain, inputs / 'image.vti', f'cut.{extension}')} --pieces 7")
    cells = loose_cells(sluice.folder / f"cut.{extension}")
    assert cells
    assert cells == loose_cells(sluice.folder / "whole.vtm")
    if extension == "vtkhdf":
        assert len(leaves(read(sluice.folder / "cut.vtkhdf"))) == 7


@pytest.mark.parametrize(
    "making", ["threshold {}/image.vti --min 0 --pieces 4", "convert {}/blocks.vtm"]
)
def test_parts_and_blocks_of_vtkhdf_are_read_one_by_one(sluice, inputs, with_vtk, making):
    sluice(f"{making.format(inputs)} -o in.vtkhdf")
    sluice("contour in.vtkhdf -o whole.vtm")
    assert sluice.report("contour in.vtkhdf -o cut.vtm --pieces 3")["pieces"] == 3
    assert_same(sluice.folder / "cut.vtm", sluice.folder / "whole.vtm")


def test_an_empty_result_is_explained_with_the_whole_range(sluice, inputs):
    chain = f"contour {inputs}/image.vti --values 9"
    whole = sluice(f"{chain} -o whole.vtp").stderr
    assert "ranges from" in whole
    assert sluice(f"{chain} -o cut.pvtp --pieces 3").stderr == whole
    assert mesh_result(sluice.folder / "cut.pvtp")[0]["points"] == 0


@pytest.mark.parametrize("source", ["image.vti", "ids.pvtu", "blocks.vtm"])
def test_an_unknown_field_is_refused_as_in_the_whole(sluice, inputs, source):
    chain = f"threshold {inputs / source} --min 0 ! histogram --field g"
    assert sluice.refusal(f"{chain} --pieces 3") == sluice.refusal(chain)


def test_blocks_without_the_field_are_left_out_as_in_the_whole(sluice, inputs):
    sluice(f"calculator {inputs}/a.vtu --expression x --name g -o g.vtu")
    sluice(f"group {inputs}/b.vtu g.vtu {inputs}/image.vti -o in.vtm")
    whole = sluice("histogram in.vtm --field g")
    cut = sluice("histogram in.vtm --field g --pieces 3")
    assert "left out 2 of 3 blocks" in whole.stderr
    assert (cut.stdout, cut.stderr) == (whole.stdout, whole.stderr)
