"""Small Exodus, EnSight and OpenFOAM cases. Each function returns the file to open."""

import gzip
import struct
from pathlib import Path

import numpy as np
from files_support import SAMPLES, read_with_vtk

CUBE = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]
FACES = [(0, 3, 2, 1), (4, 5, 6, 7), (0, 1, 5, 4), (2, 3, 7, 6), (3, 0, 4, 7), (1, 2, 6, 5)]


def write_exodus():
    from vtkmodules.vtkIOExodus import vtkExodusIIWriter

    mesh = read_with_vtk(SAMPLES / "clean/hand.vtu")
    vtkExodusIIWriter(file_name="block.exo", input_data=mesh, store_doubles=1).Write()
    return "block.exo"


def ensight_bytes(form, records):
    """A record is a line of text, a list of numbers, or a list of the lists on each line."""

    def encoded(record):
        if isinstance(record, str):
            return f"{record}\n".encode() if form == "text" else record.encode().ljust(80, b"\0")
        rows = [np.atleast_1d(row) for row in record]
        is_real = rows[0].dtype.kind == "f"
        if form == "text":
            spelling = "{:12.5e}" if is_real else "{:10}"
            return "".join("".join(map(spelling.format, row)) + "\n" for row in rows).encode()
        return np.concatenate(rows).astype(order + ("f4" if is_real else "i4")).tobytes()

    def framed(data):
        mark = struct.pack(order + "i", len(data)) if form == "Fortran" else b""
        return mark + data + mark

    order = ">" if form == "big C" else "<"
    return b"".join(framed(encoded(record)) for record in records)


def write_ensight(form="text", is_one_file=False):
    """Two steps, on a part with a hexahedron, a polygon and a polyhedron, and a block."""
    faces = np.add(FACES, 1)
    geometry = [
        *["a", "b", "node id given", "element id off"],
        *["part", [1], "cube", "coordinates", [8], range(8), *np.transpose(CUBE).astype(float)],
        *["hexa8", [1], [range(1, 9)], "nsided", [1], [4], faces[:1]],
        *["nfaced", [1], [6], [4] * 6, faces],
        *["part", [2], "grid", "block rectilinear", [[3, 2, 2]], [2.0, 3, 4], [0.0, 1], [0.0, 1]],
    ]
    lead = [] if form == "text" else [form.removeprefix("big ") + " Binary"]
    Path("cube.geo").write_bytes(ensight_bytes(form, lead + geometry))
    steps = [
        [
            "heat",
            "part",
            [1],
            "coordinates",
            first + np.arange(8),
            "part",
            [2],
            "block",
            [first] * 12,
        ]
        for first in (0.0, 10.0)
    ]
    if is_one_file:
        records = [r for step in steps for r in ["BEGIN TIME STEP", *step, "END TIME STEP"]]
        Path("heat.0").write_bytes(ensight_bytes(form, records))
        records = 2 * ["BEGIN TIME STEP", *geometry, "END TIME STEP"]
        Path("cube.geo").write_bytes(ensight_bytes(form, lead + records))
    for number, records in enumerate([] if is_one_file else steps):
        Path(f"heat.{number}").write_bytes(ensight_bytes(form, records))
    mass = ["mass", "part", [1], "hexa8", [1.0], "nsided", [2.0], "nfaced", [3.0]]
    Path("mass").write_bytes(ensight_bytes(form, [*mass, "part", [2], "block", [4.0, 5.0]]))
    entries = (
        "model: 1 1 cube.geo\nVARIABLE\nscalar per node: 1 1 heat heat.0\n"
        if is_one_file
        else "model: cube.geo\nVARIABLE\nscalar per element: mass mass\n"
        "scalar per node: 1 heat heat.*\n"
    )
    numbers = "" if is_one_file else "filename start number: 0\nfilename increment: 1\n"
    Path("cube.case").write_text(
        f"FORMAT\ntype: ensight gold\nGEOMETRY\n{entries}TIME\ntime set: 1\nnumber of steps: 2\n"
        f"{numbers}time values: 1\n2\n" + is_one_file * "FILE\nfile set: 1\nnumber of steps: 2\n"
    )
    return "cube.case"


def write_ensight_6():
    points = "".join("".join(f"{-value:12.5e}" for value in corner) + "\n" for corner in CUBE)
    ids = "".join(f"{corner:8}" for corner in range(1, 9))
    Path("cube.geo").write_text(
        f"a\nb\nnode id off\nelement id off\ncoordinates\n{8:8}\n{points}"
        f"part 1\ncube\nhexa8\n{1:8}\n{ids}\n"
    )
    Path("heat.0").write_bytes(ensight_bytes("text", ["heat", [np.arange(6.0), [6.0, 7.0]]]))
    Path("cube.case").write_text(
        "FORMAT\ntype: ensight\nGEOMETRY\nmodel: cube.geo\nVARIABLE\nscalar per node: heat heat.0\n"
    )
    return "cube.case"


def write_foam_file(path, kind, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    name = path.name.removesuffix(".gz")
    head = f"FoamFile\n{{ version 2.0; format ascii; class {kind}; object {name}; }}\n"
    text = f"/* A banner */\n{head}{body}\n".encode()
    path.write_bytes(gzip.compress(text) if path.suffix == ".gz" else text)


def write_foam_cube(root, rank=None):
    def write(name, kind, body):
        write_foam_file(root / name, kind, body)

    corners = " ".join(f"({x + (rank or 0)} {y} {z})" for x, y, z in CUBE)
    faces = FACES[:4] + (FACES[:3:-1] if rank else FACES[4:])
    write("constant/polyMesh/points", "vectorField", f"8({corners})")
    write(
        "constant/polyMesh/faces",
        "faceList",
        "6(" + " ".join("4({} {} {} {})".format(*face) for face in faces) + ")",
    )
    write("constant/polyMesh/owner", "labelList", "6(0 0 0 0 0 0)")
    write("constant/polyMesh/neighbour", "labelList", "0()")
    last = "wall;" if rank is None else f"processor; myProcNo {rank}; neighbProcNo {1 - rank};"
    patches = f"w {{type wall; nFaces 5; startFace 0;}} x {{type {last} nFaces 1; startFace 5;}}"
    write("constant/polyMesh/boundary", "polyBoundaryMesh", f"2({patches})")
    for time in (1, 2):
        value = f"nonuniform List<scalar> 1({5 * time + (rank or 0)})"
        body = f"dimensions [0 0 0 0 0 0 0]; internalField {value}; boundaryField "
        body += "{w {type zeroGradient;} x {type calculated; value uniform 0;}}"
        write(f"{time}/p", "volScalarField", body)
        write(f"{time}/T.gz", "volScalarField", body)


def write_openfoam(is_decomposed=False):
    control = "deltaT 1; writeControl timeStep; writeInterval 1;"
    write_foam_file(Path("cube/system/controlDict"), "dictionary", control)
    if is_decomposed:
        for rank in (0, 1):
            write_foam_cube(Path(f"cube/processor{rank}"), rank)
    else:
        write_foam_cube(Path("cube"))
        Path("cube/1/initialConditions").write_text("// To be included.\npressure 0;\n")
    Path("cube/cube.foam").touch()
    return "cube/cube.foam"
