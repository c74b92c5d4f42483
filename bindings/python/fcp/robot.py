"""Robots from URDF and SRDF."""

from __future__ import annotations

import ctypes
import math
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _abi, results
from ._arrays import Answers, Floats, answers, rows
from ._library import (
    ONE,
    Answer,
    Handle,
    StrPath,
    bare,
    checked,
    fail,
    lib,
    optional_text,
    output,
    pointer,
    text,
)
from .options import QueryOptions, positive, query_options
from .poses import IDENTITY, one_pose, to_matrices
from .scene import Scene, body_id, lock_of, pairs_from
from .shape import Shape

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Joint(NamedTuple):
    """One number of a robot's state. Checks do not enforce its limits."""

    name: str
    lower: float
    upper: float
    is_prismatic: bool


class Robot(Handle):
    """Links on a tree of joints. Queries check it against itself and, if given, a scene.

    A state has a number for each of `joints`. A pair is an index into `links`, and then a later
    one or a body's id. Calls on one robot take turns, as on a scene.
    """

    __slots__ = ("_lock", "_width", "_width_parameter")

    def __init__(self, make: Callable[..., None], *arguments: Any):
        """For the package's own use: see `load`."""
        super().__init__(lib.fcp_robot_free, make, *arguments)
        self._lock = threading.Lock()
        self._count_joints()

    def _count_joints(self) -> None:
        self._width = output(ctypes.c_size_t, lib.fcp_robot_joint_count, self)
        self._width_parameter = ctypes.c_size_t.from_param(self._width)

    def _count_links(self) -> int:
        return int(output(ctypes.c_size_t, lib.fcp_robot_link_count, self))

    @staticmethod
    def load(
        urdf: StrPath,
        srdf: StrPath | None = None,
        *,
        packages: StrPath | Iterable[StrPath] | Mapping[str, StrPath] = (),
        cache: StrPath | None = None,
        visual: bool = False,
        descriptors_only: bool = False,
        relative_tolerance: float | None = None,
    ) -> Robot:
        """Reads a URDF and its meshes. fcp_robot_options explains the arguments.

        `packages` says where package:// leads: folders, or a folder for each package's name.
        """
        if isinstance(packages, Mapping):
            packages = [f"{name}={os.fspath(folder)}" for name, folder in packages.items()]
        elif isinstance(packages, (str, os.PathLike)):
            packages = [packages]
        options = _abi.fcp_robot_options(
            size=ctypes.sizeof(_abi.fcp_robot_options),
            flags=(_abi.FCP_ROBOT_VISUAL if visual else 0)
            | (_abi.FCP_ROBOT_DESCRIPTORS_ONLY if descriptors_only else 0),
            srdf=optional_text(srdf),
            packages=b":".join(map(text, packages)),
            cache=optional_text(cache),
            tolerance=positive(relative_tolerance, "relative_tolerance"),
        )
        return Robot(lib.fcp_robot_load, text(urdf), ctypes.byref(options))

    def copy(self) -> Robot:
        """A copy that changes independently, and shares the shapes."""
        with self._lock:
            return Robot(lib.fcp_robot_clone, self)

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Robot:
        return self.copy()

    @property
    def joints(self) -> list[Joint]:
        """What a state holds. At first that is each joint that is neither fixed nor a mimic."""
        with self._lock:
            all_ = (
                output(_abi.fcp_joint, lib.fcp_robot_joint, self, i) for i in range(self._width)
            )
            return [Joint(j.name.decode(), j.lower, j.upper, bool(j.is_prismatic)) for j in all_]

    @property
    def links(self) -> list[str]:
        """The links' names, with attached objects last."""
        with self._lock:
            return [
                output(ctypes.c_char_p, lib.fcp_robot_link_name, self, index).decode()
                for index in range(self._count_links())
            ]

    def select_joints(self, names: Iterable[str]) -> None:
        """Makes a state hold these joints, in this order. The others are held still."""
        texts = [text(name) for name in names]
        array = (ctypes.c_char_p * len(texts))(*texts)
        self._change(lib.fcp_robot_select_joints, array, len(array))

    def select_group(self, group: str) -> None:
        """The same for one of the SRDF's groups."""
        self._change(lib.fcp_robot_select_group, text(group))

    def hold(self, joint: str, value: float) -> None:
        """Sets the value that a joint has while it is not selected."""
        self._change(lib.fcp_robot_hold, text(joint), value)

    def set_base(self, pose: ArrayLike) -> None:
        """Places the root link in the scene's frame."""
        self._change(lib.fcp_robot_set_base, one_pose(pose))

    def set_padding(self, link: str, padding: float) -> None:
        """Sets the clearance that a link keeps from the scene."""
        self._change(lib.fcp_robot_set_padding, text(link), padding)

    def allow(self, link: str, other: str | int, allowed: bool = True) -> None:
        """Says whether a link may touch another, or the body with this id."""
        if isinstance(other, str):
            self._change(lib.fcp_robot_allow_links, text(link), text(other), bool(allowed))
        else:
            self._change(lib.fcp_robot_allow_body, text(link), body_id(other), bool(allowed))

    def attach(self, name: str, link: str, shape: Shape, pose: ArrayLike = IDENTITY) -> None:
        """Fixes a shape to a link, at a pose in that link's frame. It is then a link itself."""
        placed = checked(shape, Shape, "shape"), one_pose(pose)
        self._change(lib.fcp_robot_attach, text(name), text(link), *placed)

    def detach(self, name: str) -> None:
        """Removes an attached object. Later ones move down an index."""
        self._change(lib.fcp_robot_detach, text(name))

    def _change(self, function: Callable[..., None], *arguments: Any) -> None:
        with self._lock:
            function(self, *arguments)
            self._count_joints()

    def _state(self, state: ArrayLike, name: str = "state") -> bytes:
        return rows(state, self._width, float, name, ndim=1).tobytes()

    def link_poses(self, state: ArrayLike) -> Floats:
        """A 4 x 4 matrix for each link, in the scene's frame."""
        with self._lock:
            out = np.empty((self._count_links(), 12))
            lib.fcp_robot_link_poses(self, self._state(state), self._width, len(out), pointer(out))
        return to_matrices(out)

    def collide(
        self, states: ArrayLike, scene: Scene | None = None, **options: Unpack[QueryOptions]
    ) -> Answers:
        """Whether the robot collides in each state."""
        with self._lock, lock_of(scene):
            batch = rows(states, self._width, float, "states")
            if batch.ndim == 1:
                settings, answer = query_options(**options) if options else None, Answer()
                one = batch.tobytes(), self._width_parameter, ONE, settings, answer
                if status := bare.fcp_robot_collide(self, scene, *one):
                    fail(status)
                return answer[0]
            out = np.empty(batch.shape[:-1], bool)
            query = pointer(batch), self._width, out.size, query_options(**options)
            lib.fcp_robot_collide(self, scene, *query, pointer(out))
        return out

    def pairs(
        self,
        state: ArrayLike,
        scene: Scene | None = None,
        most: int | None = None,
        **options: Unpack[QueryOptions],
    ) -> list[tuple[int, int]]:
        """The pairs that collide in a state, sorted."""
        with self._lock, lock_of(scene):
            query = self._state(state), self._width, query_options(**options)
            return pairs_from(most, lib.fcp_robot_pairs, self, scene, *query)

    def closest(
        self,
        state: ArrayLike,
        scene: Scene | None = None,
        *,
        cutoff: float = math.inf,
        **options: Unpack[QueryOptions],
    ) -> results.Closest:
        """The least distance from a link to another or to the scene."""
        with self._lock, lock_of(scene):
            query = self._state(state), self._width, cutoff, query_options(**options)
            found = output(_abi.fcp_closest_result, lib.fcp_robot_closest, self, scene, *query)
        return results.closest_of(found)

    def sweep(
        self,
        start: ArrayLike,
        end: ArrayLike,
        scene: Scene | None = None,
        *,
        earliest: bool = True,
        **options: Unpack[QueryOptions],
    ) -> results.Sweep:
        """Checks a straight line in joint space. Unless `earliest`, any collision stops it."""
        with self._lock, lock_of(scene):
            motion = self._state(start, "start"), self._state(end, "end"), self._width
            query = *motion, bool(earliest), query_options(**options)
            found = output(_abi.fcp_sweep_result, lib.fcp_robot_sweep, self, scene, *query)
        return results.sweep_of(found)

    def contains(
        self, state: ArrayLike, points: ArrayLike, **options: Unpack[QueryOptions]
    ) -> Answers:
        """The self-filter: whether each point is in a link or within the margin of one."""
        xyz = rows(points, 3, np.float32, "points")
        out = np.empty(xyz.shape[:-1], bool)
        query = pointer(xyz), out.size, query_options(**options), pointer(out)
        with self._lock:
            lib.fcp_robot_contains(self, self._state(state), self._width, *query)
        return answers(out)
