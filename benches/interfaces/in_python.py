"""Times each feature through the Python package. native.cpp does the same in C and C++."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import fcp
import numpy as np
from inputs import ARM, Inputs
from numpy.typing import NDArray

Row = tuple[str, float]
"""A feature, and its seconds for each query."""
PATIENCE = 0.15


def each(
    name: str, ask: Callable[[Any], object], queries: Sequence[Any] | NDArray[Any]
) -> Row:
    """Goes through the queries until patience runs out."""
    start, count = time.perf_counter(), 0
    for query in queries:
        ask(query)
        count += 1
        if count % 16 == 0 and time.perf_counter() - start > PATIENCE:
            break
    return name, (time.perf_counter() - start) / count


def once(name: str, work: Callable[[], object]) -> Row:
    return each(name, lambda _: work(), [None])


def batches(
    name: str, ask: Callable[..., object], queries: NDArray[Any]
) -> Iterator[Row]:
    yield each(f"{name}, 1", ask, list(queries[:10_000]))
    yield (
        f"{name}, 100",
        each(name, ask, queries.reshape(-1, 100, queries.shape[1]))[1] / 100,
    )
    yield (
        f"{name}, {len(queries)}",
        once(name, partial(ask, queries, threads=1))[1] / len(queries),
    )


def queries(kind: str, shape: fcp.Shape, given: Inputs) -> Iterator[Row]:
    yield once(f"{kind}prepare", shape.prepare)
    yield from batches(f"{kind}contains", shape.contains, given.points)
    yield from batches(f"{kind}collide", partial(shape.collide, shape), given.mixed)
    yield from batches(f"{kind}distance", partial(shape.distance, shape), given.apart)
    yield from batches(
        f"{kind}signed distance", shape.signed_distance, given.points[:100_000]
    )
    yield each(f"{kind}depth", partial(shape.distance, shape), given.overlapping)
    yield each(
        f"{kind}4 contacts", partial(shape.contacts, shape, most=4), given.overlapping
    )
    yield each(
        f"{kind}sweep",
        lambda ends: shape.sweep(shape, *ends),
        given.apart.reshape(-1, 2, 12),
    )


def scenes(
    shape: fcp.Shape, given: Inputs, robot: fcp.Robot, size: int
) -> Iterator[Row]:
    scene, poses, name = fcp.Scene(), given.scattered[:size], f"{size} bodies:"
    bodies: list[int] = []
    yield (
        f"{name} add",
        once(name, lambda: bodies.extend(scene.add(shape, p) for p in poses))[1] / size,
    )
    moves = list(zip(bodies, poses, strict=True))
    yield each(f"{name} move", lambda move: scene.set_pose(*move), moves)
    yield once(f"{name} all pairs", scene.pairs)
    yield once(f"{name} closest pair", scene.closest)
    yield each(
        f"{name} guest",
        partial(fcp.Guests([shape]).collide, scene=scene),
        given.apart[:, None],
    )
    yield from batches(
        f"{name} state", partial(robot.collide, scene=scene), given.states
    )
    yield each(f"{name} clearance", partial(robot.closest, scene=scene), given.states)
    yield each(
        f"{name} edge",
        lambda ends: robot.sweep(ends[0], ends[1], scene),
        given.states.reshape(-1, 2, 3),
    )


def measure(given: Inputs) -> Iterator[Row]:
    made: list[Any] = []
    yield once("encode", lambda: made.append(fcp.Shape.encode(given.mesh)))
    shape: fcp.Shape = made.pop()
    yield once("load", partial(fcp.Shape.from_bytes, shape.to_bytes()))
    yield once("hull", shape.hull)
    yield once("bounds", lambda: (shape.oriented_box(), shape.minimum_sphere()))
    yield once("inertia", partial(shape.inertia, mass=1))
    yield from queries("", shape, given)
    yield from batches(
        "contains doubles", shape.contains, given.points.astype(np.float64)
    )
    yield from batches(
        "poly", partial(shape.contains_poly, mode="estimate"), given.points
    )
    strided = partial(
        shape.collide_strided, shape, layer_stride=2, vertex_stride=2, mode="estimate"
    )
    yield from batches("strided", strided, given.mixed)
    yield once("64 spheres", partial(shape.enclosing_spheres, 64))
    yield once("decode", partial(fcp.mesh_shape, shape))
    yield once("keep the source", lambda: made.append(shape.with_source(given.mesh)))
    yield from queries("exact ", made.pop(), given)
    yield once(
        "set of 100000 points", partial(fcp.Shape.points, given.points[:100_000], 0.0)
    )

    yield once(
        "tokens: encode", lambda: made.append(fcp.Tokens.encode(given.mesh, 256))
    )
    tokens: fcp.Tokens = made.pop()
    yield once("tokens: decode", tokens.decode)
    yield once("tokens: merge", partial(tokens.merged, tokens))
    yield once("tokens: drop hidden", tokens.without_hidden)

    robot = fcp.Robot.load(ARM)
    yield from batches(
        "self-filter", partial(robot.contains, given.states[0]), given.points
    )
    fcp.Scene().add(shape)  # A first scene builds what the later ones share.
    for size in (1, 100, 10_000):
        yield from scenes(shape, given, robot, size)
