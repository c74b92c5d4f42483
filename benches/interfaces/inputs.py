"""The shapes and queries that every interface is given. Nothing was tuned on them."""

from dataclasses import dataclass
from pathlib import Path

import fcp
import numpy as np
from numpy.typing import NDArray

Mesh = tuple[NDArray[np.float64], NDArray[np.int64]]
RANDOM = np.random.default_rng(1)
BOX_FACES = "021 123 456 576 014 154 263 367 042 246 135 375"
MILLION = 1_000_000
ARM = Path(__file__).resolve().parents[2] / "examples-c/arm.urdf"


def mesh_of(triangles: int) -> Mesh:
    if triangles <= 12:
        corners = (np.arange(8)[:, None] >> np.arange(3) & 1) - 0.5
        faces = [[int(corner) for corner in face] for face in BOX_FACES.split()]
        return corners * [0.8, 0.5, 0.3], np.array(faces)
    side = round((triangles / 2) ** 0.5)
    i, j = np.divmod(np.arange(side * side), side)
    u, v = 2 * np.pi * i / side, 2 * np.pi * j / side
    tube = 0.1 + 0.01 * np.sin(9 * u) * np.cos(5 * v)
    reach = 0.25 + tube * np.cos(v)
    points = np.stack([reach * np.cos(u), reach * np.sin(u), tube * np.sin(v)], 1)
    a, b, c, d = (
        (i + x) % side * side + (j + y) % side
        for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))
    )
    return points, np.concatenate([np.stack([a, b, c], 1), np.stack([a, c, d], 1)])


def poses_of(count: int, near: float, far: float) -> NDArray[np.float64]:
    directions, turns = RANDOM.normal(size=(count, 3)), RANDOM.normal(size=(count, 4))
    lengths = RANDOM.uniform(near, far, (count, 1)) / np.linalg.norm(
        directions, axis=1, keepdims=True
    )
    return fcp.pose(
        directions * lengths, xyzw=turns / np.linalg.norm(turns, axis=1, keepdims=True)
    )


@dataclass
class Inputs:
    mesh: Mesh
    points: NDArray[np.float32]
    mixed: NDArray[np.float64]
    """Poses of which about half collide."""
    apart: NDArray[np.float64]
    overlapping: NDArray[np.float64]
    scattered: NDArray[np.float64]
    """Poses for a scene's bodies. However many are taken, they fill a ball equally densely."""
    states: NDArray[np.float64]


def inputs_for(triangles: int) -> Inputs:
    mesh, mixed = mesh_of(triangles), poses_of(MILLION, 0.3, 1.2)
    shape = fcp.Shape.encode(mesh)
    scattered = poses_of(10_000, 1, 1)
    scattered[:, 9:] *= np.cbrt(np.arange(1, 10_001))[:, None]
    return Inputs(
        mesh=mesh,
        points=RANDOM.uniform(-0.5, 0.5, (MILLION, 3)).astype(np.float32),
        mixed=mixed,
        apart=poses_of(10_000, 1, 2),
        overlapping=mixed[shape.collide(shape, mixed, mode="estimate")][:100],
        scattered=scattered,
        states=RANDOM.uniform(-1.6, 1.6, (MILLION, 3)),
    )
