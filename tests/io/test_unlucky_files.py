"""Files as other programs write them, and damaged ones. The expected values are model-labelled."""

import json
import resource
import shutil
from pathlib import Path

import pytest
from files_support import SAMPLES, assert_refused, converted, fields, refusal, run, succeed

CLEAN = SAMPLES / "clean"


def index_of(folder):
    entries = json.loads((SAMPLES / folder / "index.json").read_text())
    return [pytest.param(SAMPLES / folder / e["file"], e, id=e["file"]) for e in entries]


def within_two_gibibytes():
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))


def as_text(path):
    """All that is read from a file, or no value if it is refused as it should be."""
    result = run(
        "convert", path, "--encoding=ascii", "-o", "refused.pvd", preexec_fn=within_two_gibibytes
    )
    if result.returncode != 0:
        assert_refused(result, path)
        return None
    text = "".join(file.read_text() for file in sorted(Path("refused").rglob("*.vt?")))
    shutil.rmtree("refused")
    Path("refused.pvd").unlink()
    return text.replace("-nan", "nan")


@pytest.mark.parametrize(("path", "entry"), index_of("awkward"))
def test_an_awkward_file_reads_like_its_twin(path, entry):
    if "refused" in entry:
        assert entry["refused"] in refusal(path)
    elif "name" in entry:
        twin = fields(converted(CLEAN / entry["twin"]).GetPointData())
        assert fields(converted(path).GetPointData()) == {entry["name"]: twin["temp"]}
    else:
        assert as_text(path) == as_text(CLEAN / entry["twin"]) is not None


@pytest.mark.parametrize(("path", "entry"), index_of("broken"))
def test_a_broken_file_is_refused_with_the_cause(path, entry):
    result = run("convert", path, "-o", "refused.pvd", preexec_fn=within_two_gibibytes)
    assert_refused(result, path)
    assert entry["refused"] in result.stderr


# A cut between the lines of an OBJ file leaves a sound one, and an .mhd file has no data to cut.
@pytest.mark.parametrize(
    "name", sorted(p.name for p in CLEAN.glob("*.*") if p.suffix not in (".obj", ".mhd"))
)
def test_a_cut_file_is_refused_unless_nothing_is_lost(name):
    shutil.copytree(CLEAN / "pieces", "pieces")
    whole = (CLEAN / name).read_bytes()
    for percent in [0, 10, 50, 90, 99]:
        Path(name).write_bytes(whole[: len(whole) * percent // 100])
        text = as_text(name)
        assert text is None or text == as_text(CLEAN / name), percent


def vtm(*files):
    entries = "".join(f'<DataSet file="{file}"/>' for file in files)
    return (
        '<VTKFile type="vtkMultiBlockDataSet">'
        f"<vtkMultiBlockDataSet>{entries}</vtkMultiBlockDataSet></VTKFile>"
    )


def test_files_that_include_each_other_come_to_an_end():
    Path("loop.vtm").write_text(vtm("loop.vtm", "loop.vtm"))
    assert "includes itself" in refusal("loop.vtm")

    for level in range(20):
        Path(f"{level}.vtm").write_text(vtm(f"{level + 1}.vtm"))
    assert "more than 16 deep" in refusal("0.vtm")

    for level in range(12):
        Path(f"{level}.vtm").write_text(vtm(*[f"{level + 1}.vtm"] * 10))
    Path("12.vtm").write_text(vtm(CLEAN / "hand.vtu"))
    assert "more than 64 times" in refusal("0.vtm")


def test_deep_elements_and_entities_are_refused():
    Path("deep.vtm").write_text('<VTKFile type="vtkMultiBlockDataSet">' + "<Block>" * 100_000)
    assert "nested more than" in refusal("deep.vtm")
    Path("entities.vtm").write_text('<!DOCTYPE a [<!ENTITY b "c">]>' + vtm())
    assert "DOCTYPE" in refusal("entities.vtm")


def test_a_declared_size_beyond_any_compression_is_refused():
    header = b"".join(word.to_bytes(8, "little") for word in [1, 10**9, 0, 4])
    Path("bomb.vti").write_bytes(
        b'<VTKFile type="ImageData" header_type="UInt64" compressor="vtkZLibDataCompressor">'
        b'<ImageData><Piece Extent="1 1000 1 1000 1 1000"><PointData>'
        b'<DataArray type="UInt8" Name="f" format="appended" offset="0"/>'
        b'</PointData></Piece></ImageData><AppendedData encoding="raw">_'
        + header
        + b"1234</AppendedData></VTKFile>"
    )
    assert "declares 1000000000 bytes" in refusal("bomb.vti")


def test_what_is_no_file_is_refused():
    assert "No such file" in refusal("absent.vtu")
    Path("folder.vtu").mkdir()
    assert "folder" in refusal("folder.vtu")
    Path("notes.vtk").write_text("Dear diary")
    assert "'Dear diary'" in refusal("notes.vtk")


@pytest.mark.parametrize("name", ["hand.vtk", "hand.vtu"])
def test_only_the_fields_in_use_are_decoded(name):
    text = (CLEAN / name).read_text()
    Path(name).write_text(text.replace("32.75", "?", 1))
    assert "array 'temp'" in refusal(name)
    succeed("histogram", name, "--field", "mat")
    assert "the fields are temp, mat" in run("histogram", CLEAN / name, "--field", "x").stderr
