import json
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from results import read
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkIdList
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkFiltersCore import vtkExtractCells
from vtkmodules.vtkIOXML import (
    vtkXMLDataSetWriter,
    vtkXMLImageDataWriter,
    vtkXMLUnstructuredGridWriter,
)

LIBRARIES = Path(shutil.which("sluice")).parents[1] / "lib"
MPIRUN = (LIBRARIES / "libsluice_dataflow.mpi.so").exists() and shutil.which("mpirun")


class Sluice:
    """Runs the program in a folder, on a command line as a shell would split it."""

    def __init__(self, folder):
        self.folder = folder

    def words(self, command, ranks=None):
        if ranks and not MPIRUN:
            pytest.skip("this build has no MPI")
        return ([MPIRUN, "-n", str(ranks)] if ranks else []) + ["sluice", *shlex.split(command)]

    def run(self, command, ranks=None):
        words = self.words(command, ranks)
        return subprocess.run(words, cwd=self.folder, capture_output=True, text=True, timeout=120)

    def __call__(self, command, ranks=None):
        done = self.run(command, ranks)
        assert done.returncode == 0, f"{command}: {done.stderr}"
        return done

    def report(self, command, ranks=None):
        self(f"{command} --report report.json", ranks)
        return json.loads((self.folder / "report.json").read_text())

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def refusal(self, command, ranks=None, status=1):
        """The one line that a command fails with, having changed no file."""
        before = self.files()
        done = self.run(command, ranks)
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        assert done.stderr.count("\n") == 1, done.stderr
        assert self.files() == before
        return done.stderr


@pytest.fixture
def sluice(tmp_path):
    return Sluice(tmp_path)


@pytest.fixture
def with_vtk():
    if not (LIBRARIES / "libsluice_io.vtk.so").exists():
        pytest.skip("this build has no VTK")


def add_array(attributes, name, values):
    array = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    array.SetName(name)
    attributes.AddArray(array)


def save(data, path, writer=None):
    writer = writer or vtkXMLDataSetWriter()
    writer.SetInputData(data)
    writer.SetFileName(str(path))
    writer.Write()


def make_image(size, first):
    """Turned, and so far out that only its last planes call for float64 points."""
    image = vtkImageData()
    image.SetExtent([end for n, at in zip(size, first, strict=True) for end in (at, at + n - 1)])
    image.SetOrigin(0.1, -0.7, 2045.3)
    image.SetSpacing(0.3, 0.17, 0.21)
    image.SetDirectionMatrix(0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1)
    z, y, x = (axis.ravel() for axis in np.indices(size[::-1]))
    f = np.sin(0.9 * x) * np.cos(0.8 * y) + np.sin(0.7 * y) * np.cos(0.6 * z) + np.sin(z + 0.3 * x)
    add_array(image.GetPointData(), "f", f.astype(np.float32))
    add_array(image.GetPointData(), "steps", np.round(2 * f).astype(np.int16))
    add_array(image.GetPointData(), "v", 0.02 * np.stack([np.sin(y), f, np.cos(x + z)], axis=1))
    add_array(image.GetCellData(), "c", np.random.default_rng(1).random(image.GetNumberOfCells()))
    image.GetPointData().SetActiveScalars("f")
    image.GetPointData().SetActiveVectors("v")
    return image


def save_pieces(mesh, path, marks):
    """Cuts a mesh into nine ragged pieces, one of them empty, with `ghosts`, `ids` or nothing."""
    corners = vtk_to_numpy(mesh.GetCells().GetConnectivityArray()).reshape(
        mesh.GetNumberOfCells(), -1
    )
    centres = vtk_to_numpy(mesh.GetPoints().GetData())[corners].mean(axis=1)
    ragged = centres + np.random.default_rng(2).normal(0, 0.1, centres.shape)
    owners = (ragged > np.median(centres, axis=0)) @ [1, 2, 5]
    declared = {
        "ids": '<PPointData GlobalIds="id"><PDataArray Name="id"/></PPointData>',
        "ghosts": '<PCellData><PDataArray Name="vtkGhostType"/></PCellData>',
    }
    text = declared.get(marks, "")
    for piece in range(9):
        chosen = owners == piece
        if marks == "ghosts":
            chosen = np.isin(corners, corners[chosen]).any(axis=1)
        part = mesh.NewInstance()
        part.ShallowCopy(mesh)
        if marks == "ghosts":
            add_array(part.GetCellData(), "vtkGhostType", (owners != piece).astype(np.uint8))
        if marks == "ids":
            add_array(part.GetPointData(), "id", np.arange(mesh.GetNumberOfPoints()))
        cells = vtkIdList()
        for cell in np.flatnonzero(chosen):
            cells.InsertNextId(cell)
        extract = vtkExtractCells()
        extract.SetInputData(part)
        extract.SetCellList(cells)
        extract.PassThroughCellIdsOff()
        extract.Update()
        name = f"{path.stem}_{piece}.vtu"
        save(extract.GetOutput(), path.parent / name, vtkXMLUnstructuredGridWriter())
        text += f'<Piece Source="{name}"/>'
    path.write_text(
        f'<VTKFile type="PUnstructuredGrid"><PUnstructuredGrid>{text}</PUnstructuredGrid></VTKFile>'
    )


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    """A folder of the same fields on every kind of data that can be divided."""
    folder = tmp_path_factory.mktemp("inputs")
    make = Sluice(folder)
    writer = vtkXMLImageDataWriter()
    writer.SetBlockSize(1000)
    save(make_image((9, 8, 23), (-3, 2, -5)), folder / "image.vti", writer)
    save(make_image((13, 1, 17), (0, 4, 1)), folder / "flat.vti")
    make("warp image.vti -o curved.vts")
    make("threshold image.vti --min -1.2 -o a.vtu")
    # Two bodies in the same place, which only their cells and ids tell apart.
    make("threshold image.vti --min 0.5 ! calculator --expression -f --name f -o b.vtu")
    make("group a.vtu b.vtu -o mesh.vtu")
    for marks in ("ghosts", "ids", "plain"):
        save_pieces(
            read(folder / ("a.vtu" if marks == "ghosts" else "mesh.vtu")),
            folder / f"{marks}.pvtu",
            marks,
        )
    make("group image.vti a.vtu plain_0.vtu curved.vts plain_4.vtu b.vtu plain_8.vtu -o blocks.vtm")
    return folder
