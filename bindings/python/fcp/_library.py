"""The shared library, and the idioms of calling it.

`lib.fcp_name(...)` calls any function of fcp.h, and raises if it fails. Pass a `Handle` as it is,
an array through `pointer`, and a structure through `ctypes.byref`.
"""

import ctypes
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _abi
from .errors import Error, InvalidArgumentError

StrPath = str | os.PathLike[str]

lib = ctypes.CDLL(os.environ.get("FCP_LIBRARY") or str(Path(__file__).with_name("libfcp.so")))

# For one query, checking arguments and handing over the interpreter's lock take longer than the
# call. These functions do neither, and return their status.
bare = ctypes.PyDLL(lib._name)
ONE = ctypes.c_size_t.from_param(1)
Answer = ctypes.c_bool * 1

_ERRORS = {error.status: error for error in Error.__subclasses__()}
_Start: Any = ctypes.c_char * 0


def fail(status: int) -> NoReturn:
    raise _ERRORS.get(status, Error)(lib.fcp_last_error().decode(errors="replace"))


def _check(status: int, *_: Any) -> Any:
    if status:
        fail(status)


def _declare() -> None:
    for name, (result, *arguments) in _abi.FUNCTIONS.items():
        function = getattr(lib, name)
        function.restype, function.argtypes = result, arguments
        if result is ctypes.c_int32:
            function.errcheck = _check


_declare()


def pointer(array: NDArray[Any]) -> Any:
    """The start of a contiguous array, as an argument that keeps the array alive."""
    return _Start.from_buffer(array) if array.flags.writeable else array.ctypes


def text(value: StrPath) -> bytes:
    """A name or a path as a C string."""
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise InvalidArgumentError(f"{value!r} holds a NUL")
    return encoded


def optional_text(value: StrPath | None) -> bytes | None:
    return None if value is None else text(value)


def unsigned(value: int, name: str, bits: int = 32) -> int:
    """ctypes would wrap an integer that does not fit."""
    if not 0 <= value < 1 << bits:
        raise InvalidArgumentError(f"{name} is {value}, and must be from 0 to 2**{bits} - 1")
    return value


def output(kind: Any, function: Callable[..., None], *arguments: Any) -> Any:
    """Calls a function and returns its last argument, the output: a number or a structure."""
    out = kind()
    function(*arguments, ctypes.byref(out))
    return out if isinstance(out, ctypes.Structure) else out.value


def listed(
    dtype: Any, width: int, most: int | None, function: Callable[..., None], *arguments: Any
) -> NDArray[Any]:
    """Calls a function that ends in `capacity, out, found`, until all rows or `most` fit."""
    most = 1 << 63 if most is None else unsigned(most, "most", 63)
    capacity = 0
    while True:
        capacity = min(most, 16 * capacity + 64)
        rows = np.empty((capacity, width), dtype)
        found = output(ctypes.c_size_t, function, *arguments, capacity, pointer(rows))
        if found < capacity or found == most:
            return rows[:found]


class Handle:
    """Owns a C handle, and stands for it in calls."""

    __slots__ = ("__weakref__", "_address", "_as_parameter_", "_free")

    def __init__(self, free: Callable[[int], None], make: Callable[..., None], *arguments: Any):
        self._address, self._free = None, free
        self._address = output(ctypes.c_void_p, make, *arguments)
        # Of all the forms of a pointer, ctypes passes this one fastest.
        self._as_parameter_ = ctypes.c_void_p.from_param(self._address)

    def __del__(self) -> None:
        if getattr(self, "_address", None):
            self._free(self._address)  # type: ignore[arg-type]

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} cannot be pickled: build it in each process")


def checked(handle: Any, kind: type[Handle], name: str) -> Any:
    """C would take any handle, or even an integer, for one of this kind."""
    if not isinstance(handle, kind):
        raise TypeError(f"{name} must be an fcp.{kind.__name__}, not {type(handle).__name__}")
    return handle


def version() -> str:
    """The version of the library in use."""
    return str(lib.fcp_version().decode())


def instruction_set() -> str:
    """The SIMD instruction set that queries use on this processor."""
    return str(lib.fcp_instruction_set().decode())
