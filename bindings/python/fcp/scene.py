"""Scenes of many bodies."""

from __future__ import annotations

import contextlib
import ctypes
import math
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _abi, results
from ._library import Handle, checked, lib, listed, output, unsigned
from .options import QueryOptions, query_options
from .poses import IDENTITY, one_pose
from .shape import Shape

if TYPE_CHECKING:
    from typing_extensions import Unpack


def body_id(body: int) -> int:
    return unsigned(body, "a body's id", 64)


def pairs_from(
    most: int | None, function: Callable[..., None], *arguments: Any
) -> list[tuple[int, int]]:
    return [(a, b) for a, b in listed(np.uint64, 2, most, function, *arguments).tolist()]


class Scene(Handle):
    """Bodies that share shapes. Each is named by the id that `add` returns.

    Calls on one scene take turns. To query from several threads at once, give each a `copy`.
    """

    __slots__ = ("_lock",)

    def __init__(self, original: Scene | None = None):
        """An empty scene, or a copy of another."""
        # C forbids a change during a query, and queries release the interpreter's lock.
        self._lock = threading.Lock()
        if original is None:
            super().__init__(lib.fcp_scene_free, lib.fcp_scene_new)
        else:
            with checked(original, Scene, "original")._lock:
                super().__init__(lib.fcp_scene_free, lib.fcp_scene_clone, original)

    def copy(self) -> Scene:
        """A cheap copy that changes independently, with the same ids."""
        return Scene(self)

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Scene:
        return self.copy()

    def __len__(self) -> int:
        with self._lock:
            return int(output(ctypes.c_size_t, lib.fcp_scene_size, self))

    def add(self, shape: Shape, pose: ArrayLike = IDENTITY, margin: float = 0.0) -> int:
        """Adds a body. Two collide within the sum of their margins and the query's."""
        body = checked(shape, Shape, "shape"), one_pose(pose), margin
        with self._lock:
            return int(output(ctypes.c_uint64, lib.fcp_scene_add, self, *body))

    def remove(self, body: int) -> None:
        with self._lock:
            lib.fcp_scene_remove(self, body_id(body))

    def set_pose(self, body: int, pose: ArrayLike) -> None:
        with self._lock:
            lib.fcp_scene_set_pose(self, body_id(body), one_pose(pose))

    def set_margin(self, body: int, margin: float) -> None:
        with self._lock:
            lib.fcp_scene_set_margin(self, body_id(body), margin)

    def set_shape(self, body: int, shape: Shape) -> None:
        """Gives a body another shape, such as a sensor's latest frame."""
        with self._lock:
            lib.fcp_scene_set_shape(self, body_id(body), checked(shape, Shape, "shape"))

    def allow(self, a: int, b: int, allowed: bool = True) -> None:
        """Says whether two bodies may touch."""
        with self._lock:
            lib.fcp_scene_allow(self, body_id(a), body_id(b), bool(allowed))

    def collide(self, **options: Unpack[QueryOptions]) -> bool:
        """Whether any two bodies collide that may not."""
        settings = query_options(**options)
        with self._lock:
            return bool(output(ctypes.c_uint8, lib.fcp_scene_collide, self, settings))

    def pairs(
        self, most: int | None = None, **options: Unpack[QueryOptions]
    ) -> list[tuple[int, int]]:
        """Those pairs, in no order."""
        with self._lock:
            return pairs_from(most, lib.fcp_scene_pairs, self, query_options(**options))

    def closest(
        self, *, cutoff: float = math.inf, **options: Unpack[QueryOptions]
    ) -> results.Closest:
        """The least distance between two bodies that may not touch."""
        query = self, cutoff, query_options(**options)
        with self._lock:
            found = output(_abi.fcp_closest_result, lib.fcp_scene_closest, *query)
        return results.closest_of(found)


_NO_LOCK = contextlib.nullcontext()


def lock_of(scene: Scene | None) -> Any:
    return _NO_LOCK if scene is None else checked(scene, Scene, "scene")._lock
