"""DLPack on the GPU, with CuPy and PyTorch."""

import gc

import numpy as np
import pytest
import sluice

if "cuda" not in sluice.devices():
    pytest.skip("needs a GPU", allow_module_level=True)


class CuPy:
    def __init__(self):
        cupy = pytest.importorskip("cupy")
        self.upload, self.download, self.share = cupy.asarray, cupy.asnumpy, cupy.from_dlpack
        self.address = lambda array: array.data.ptr
        self.side_stream = lambda: cupy.cuda.Stream(non_blocking=True)


class PyTorch:
    def __init__(self):
        torch = pytest.importorskip("torch")
        self.upload = lambda array: torch.tensor(array, device="cuda")
        self.download = lambda tensor: tensor.cpu().numpy()
        self.share = torch.from_dlpack
        self.address = lambda tensor: tensor.data_ptr()
        self.side_stream = lambda: torch.cuda.stream(torch.cuda.Stream())


@pytest.fixture(params=[CuPy, PyTorch])
def gpu(request):
    return request.param()


def test_an_array_is_shared_both_ways(gpu, ramp):
    array = gpu.upload(ramp)
    image = sluice.wrap(array).compute()
    assert gpu.address(gpu.share(image.on("cuda").point_data["f"])) == gpu.address(array)
    del array
    gc.collect()
    others = [gpu.upload(-ramp) for _ in range(4)]
    assert len(others) == 4 and np.array_equal(image.point_data["f"], ramp.ravel())


def test_work_stays_on_the_gpu_and_sees_changes(gpu, ramp):
    array = gpu.upload(ramp)
    node = sluice.wrap(array).contour(values=150)
    for _ in range(2):
        arrays = node.compute().on("cuda")
        points, cells = gpu.share(arrays.points), gpu.share(arrays.cells)
        del arrays
        expected = sluice.wrap(ramp).contour(values=150).compute(device="cpu")
        assert node.report[-1].device == "cuda"
        assert np.array_equal(node.compute(device="cpu").points, expected.points)
        assert np.array_equal(gpu.download(points), expected.points)
        assert np.array_equal(gpu.download(cells), expected.cells)
        array += 50
        ramp += 50


def test_work_that_is_pending_on_another_stream_is_awaited(gpu):
    with gpu.side_stream():
        array = gpu.upload(np.zeros(1 << 26, np.float32))
        node = sluice.wrap(array).histogram(bins=1, min=500, max=501)
        node.compute()
        for _ in range(500):
            array += 1
        assert node.compute()["count"][0] == 1 << 26


def test_a_changed_result_is_not_served_from_the_cache(gpu):
    node = sluice.generate(size=16).contour(values=0.1)
    mesh = node.compute(device="cuda")
    expected = mesh.points.copy()
    points = gpu.share(mesh.on("cuda").points)
    points += 100
    assert np.array_equal(mesh.points, expected + 100)
    assert np.array_equal(node.compute(device="cuda").points, expected)


def test_meshes_and_arrays_that_begin_anywhere(gpu):
    mesh = sluice.generate(size=9, cells="tetrahedra").compute()
    field = gpu.upload(np.concatenate([mesh.point_data["f"][:1], mesh.point_data["f"]]))[1:]
    points, cells = (
        gpu.upload(np.concatenate([array.ravel()[:1], array.ravel()]))[1:].reshape(array.shape)
        for array in (mesh.points, mesh.cells)
    )
    node = sluice.wrap_mesh(points, cells, "tetrahedron", point_data={"f": field})
    for apply in (lambda data: data.contour(values=0.1), lambda data: data.threshold(min=0)):
        expected = apply(sluice.wrap(mesh)).compute(device="cpu")
        assert np.array_equal(apply(node).compute().points, expected.points)


def test_an_array_with_gaps_is_refused(gpu, ramp):
    with pytest.raises(sluice.UsageError, match="contiguous"):
        sluice.wrap(gpu.upload(ramp)[:, :, ::2]).compute()
