"""Arrays on their way in and out. NumPy is imported on first use, since it is slow to load."""

from __future__ import annotations

import copyreg
from typing import TYPE_CHECKING, Any

from . import _core
from ._errors import UsageError

if TYPE_CHECKING:
    from numpy.typing import NDArray

# DLPack's numbers for devices.
_HOST = 1
_CUDA = 2
_CUDA_MANAGED = 13
# Our kernels wait for this stream, so the array's owner need only make it wait for its own.
_LEGACY_STREAM = 1


class DeviceArray:
    """An array for `cupy.from_dlpack`, `torch.from_dlpack` and their like, which share it."""

    __module__ = "sluice"

    def __init__(self, values: _core.Array, shape: tuple[int, ...], device: str) -> None:
        self._values = values
        self.shape = shape
        self.dtype = values.type
        self.device = device

    def __dlpack_device__(self) -> tuple[int, int]:
        return (_CUDA if self.device == "cuda" else _HOST, 0)

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if copy or (dl_device is not None and tuple(dl_device) != self.__dlpack_device__()):
            raise BufferError(f"the array is shared on {self.device}; copy it afterwards")
        # The values are complete, so the consumer's stream has nothing to wait for.
        shared = self._values.dlpack(self.device == "cuda", self.shape)
        return shared.__dlpack__(max_version=max_version)

    def __repr__(self) -> str:
        return f"<sluice.DeviceArray of {self.dtype}, shape {self.shape}, on {self.device}>"


def is_on_gpu(array: Any) -> bool:
    where = getattr(array, "__dlpack_device__", None)
    return where is not None and where()[0] in (_CUDA, _CUDA_MANAGED)


def on_host(array: Any) -> NDArray[Any]:
    """The same memory as a NumPy array, where that can be. Masked values become NaN."""
    import numpy as np

    if hasattr(array, "__dlpack__") and not hasattr(array, "__array__"):
        return np.from_dlpack(array)
    if hasattr(array, "mask") and np.ma.is_masked(array):
        real = array.dtype if array.dtype.kind == "f" else np.float64
        array = array.astype(real, copy=False).filled(np.nan)
    return np.asarray(array)


def borrow(array: Any, is_frozen: bool) -> tuple[_core.Array, list[int]]:
    """Returns the values and their shape. They are copied only if kernels cannot read them."""
    if is_on_gpu(array):
        return _core.borrow(array.__dlpack__(stream=_LEGACY_STREAM), is_frozen)
    import numpy as np

    values = on_host(array)
    dtype = values.dtype
    if dtype.kind not in "biuf" or dtype.itemsize > 8:
        raise UsageError(f"an array has to hold integers, float32 or float64, not {dtype}")
    if dtype.kind == "f" and dtype.itemsize == 2:
        values = values.astype(np.float32)
    elif not (values.flags.c_contiguous and values.flags.aligned and dtype.isnative):
        values = values.astype(dtype.newbyteorder("="), order="C")
    return _core.borrow(values, is_frozen)


def _unpickle(values: NDArray[Any]) -> _core.Array:
    return borrow(values, is_frozen=True)[0]


copyreg.pickle(_core.Array, lambda array: (_unpickle, (array.numpy(),)))
