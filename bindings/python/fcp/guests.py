"""Shapes that are placed for one query, for callers that do their own kinematics."""

from __future__ import annotations

import contextlib
import ctypes
import math
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _abi, results
from ._arrays import Floats, real
from ._library import checked, lib, output, pointer
from .errors import InvalidArgumentError
from .options import QueryOptions, query_options
from .poses import to_rows
from .scene import Scene, lock_of, pairs_from
from .shape import Shape

if TYPE_CHECKING:
    from typing_extensions import Unpack

_GUEST = np.dtype([("shape", np.uintp), ("pose", np.float64, 12), ("margin", np.float64)])
_Filter: Any = dict[str, Any](_abi.fcp_guests._fields_)["filter"]


class Guests:
    """Shapes that each query places, against a scene or, with none, against each other.

    A pair is a guest's index, and then a body's id or a later guest's index. `filter` is asked
    about pairs that are close, and returns False to leave one out.
    """

    def __init__(
        self,
        shapes: Iterable[Shape],
        margins: ArrayLike = 0.0,
        filter: Callable[[int, int], bool] | None = None,
    ):
        self._shapes = [checked(shape, Shape, "each guest") for shape in shapes]
        self._filter = filter
        margins, count = real(margins, "margins"), len(self._shapes)
        if margins.shape not in ((), (count,)):
            raise InvalidArgumentError(f"margins must be 1 number or {count}, not {margins.shape}")
        self._guests = np.zeros(count, _GUEST)
        self._guests["shape"] = [shape._address for shape in self._shapes]
        self._guests["margin"] = margins

    def __reduce__(self) -> Any:
        return Guests, (self._shapes, self._guests["margin"], self._filter)

    def collide(
        self, poses: ArrayLike, scene: Scene | None = None, **options: Unpack[QueryOptions]
    ) -> bool:
        """Whether any pair collides."""
        settings = query_options(**options)
        with self._placed(poses, scene) as guests:
            return bool(output(ctypes.c_uint8, lib.fcp_guests_collide, guests, settings))

    def pairs(
        self,
        poses: ArrayLike,
        scene: Scene | None = None,
        most: int | None = None,
        **options: Unpack[QueryOptions],
    ) -> list[tuple[int, int]]:
        """The pairs that collide, in no order."""
        with self._placed(poses, scene) as guests:
            return pairs_from(most, lib.fcp_guests_pairs, guests, query_options(**options))

    def closest(
        self,
        poses: ArrayLike,
        scene: Scene | None = None,
        *,
        cutoff: float = math.inf,
        **options: Unpack[QueryOptions],
    ) -> results.Closest:
        """The least distance of any pair."""
        with self._placed(poses, scene) as guests:
            query = guests, cutoff, query_options(**options)
            found = output(_abi.fcp_closest_result, lib.fcp_guests_closest, *query)
        return results.closest_of(found)

    def sweep(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        scene: Scene | None = None,
        *,
        earliest: bool = True,
        **options: Unpack[QueryOptions],
    ) -> results.Sweep:
        """Moves each guest as `Shape.sweep` does. Unless `earliest`, any collision stops it."""
        pair = _abi.fcp_pair()
        motion = pointer(self._one_each(ends)), bool(earliest), query_options(**options)
        with self._placed(starts, scene) as guests:
            query = guests, *motion, ctypes.byref(pair)
            found = output(_abi.fcp_sweep_result, lib.fcp_guests_sweep, *query)
        return results.sweep_of(found, results.pair_of(pair))

    def _one_each(self, poses: ArrayLike) -> Floats:
        rows, count = to_rows(poses), len(self._shapes)
        if rows.shape != (count, 12):
            raise InvalidArgumentError(f"there are {count} guests, and {rows.shape[:-1]} poses")
        return rows

    @contextlib.contextmanager
    def _placed(self, poses: ArrayLike, scene: Scene | None) -> Iterator[Any]:
        """A pointer to fcp_guests."""
        guests = self._guests.copy()
        guests["pose"] = self._one_each(poses)
        if self._filter is not None and scene is not None:
            # The copy has a lock of its own, so the filter is free to use the scene.
            scene = Scene(scene)
        lock = lock_of(scene)
        query = _abi.fcp_guests(guests.ctypes.data, len(guests), getattr(scene, "_address", None))
        raised: list[BaseException] = []
        if (keep := self._filter) is not None:
            # ctypes would print an exception and carry on, so it waits here for the query's end.
            def ask(_: object, a: int, b: int) -> bool:
                try:
                    return not raised and bool(keep(a, b))
                except BaseException as error:  # noqa: BLE001
                    raised.append(error)
                    return False

            query.filter = _Filter(ask)
        with lock:
            yield ctypes.byref(query)
        if raised:
            raise raised[0]
