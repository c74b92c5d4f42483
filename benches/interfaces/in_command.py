"""Times each feature through the command, from its start to its exit."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import fcp
import numpy as np
from in_python import Row, once
from inputs import ARM, Inputs
from numpy.typing import NDArray


def measure(given: Inputs, command: Path, folder: Path) -> Iterator[Row]:
    def run(name: str, words: str) -> Row:
        arguments = [
            command,
            *(ARM if word == "ARM" else word for word in words.split()),
        ]
        work = partial(
            subprocess.run, arguments, cwd=folder, check=True, stdout=subprocess.DEVNULL
        )
        return once(name, work)

    def table(name: str, words: str, queries: NDArray[Any]) -> Row:
        if queries.shape[1] == 12:
            queries = fcp.to_matrices(queries)[:, :3].reshape(-1, 12)
        path = folder / f"{hash(queries.tobytes())}.txt"
        if not path.exists():
            np.savetxt(path, queries, "%.7f")
        return name, run(name, f"{words} ./{path.name} --threads 1")[1] / len(queries)

    def batches(name: str, words: str, queries: NDArray[Any]) -> Iterator[Row]:
        for size in (1, 100, len(queries)):
            yield table(f"{name}, {size}", words, queries[:size])

    yield run("encode", "encode mesh.ply -o plain.fcp")
    run("", "encode mesh.ply -o exact.fcp --keep-source")
    for name, words in (("load", "info"), ("hull", "hull"), ("bounds", "bounds")):
        yield run(name, f"{words} plain.fcp")
    yield run("inertia", "inertia plain.fcp --mass 1")
    for kind, file in (("", "plain.fcp"), ("exact ", "exact.fcp")):
        yield from batches(f"{kind}contains", f"contains {file}", given.points)
        yield from batches(f"{kind}collide", f"collide {file} {file}", given.mixed)
        yield from batches(f"{kind}distance", f"distance {file} {file}", given.apart)
        yield from batches(
            f"{kind}signed distance", f"signed-distance {file}", given.points[:100_000]
        )
        yield table(f"{kind}depth", f"distance {file} {file}", given.overlapping)
        yield table(
            f"{kind}4 contacts",
            f"distance --contacts 4 {file} {file}",
            given.overlapping,
        )
        yield table(f"{kind}sweep", f"sweep {file} {file}", given.apart)
    yield from batches(
        "poly", "contains --poly --mode estimate plain.fcp", given.points
    )
    yield from batches(
        "strided", "collide --stride 2 --mode estimate plain.fcp plain.fcp", given.mixed
    )
    yield run("64 spheres", "spheres plain.fcp --count 64")
    yield run("decode", "decode plain.fcp -o out.ply")
    yield run("tokens: encode", "encode mesh.ply -o mesh.fct --resolution 256")
    yield run("tokens: decode", "decode mesh.fct -o out.ply")
    yield run("tokens: merge", "edit mesh.fct mesh.fct -o out.fct")
    yield run("tokens: drop hidden", "edit mesh.fct --drop-hidden -o out.fct")
    yield from batches(
        "self-filter", "robot filter ARM --state 0,0.5,0.5", given.points
    )
    for name, verb, count in (
        ("state", "check", None),
        ("clearance", "distance", 10_000),
        ("edge", "sweep", 10_000),
    ):
        words, states = (
            f"robot {verb} ARM --obstacle plain.fcp@0,0.6,0.8",
            given.states[:count],
        )
        yield table(
            f"1 bodies: {name}" + ("" if count else f", {len(states)}"), words, states
        )
    yield run("info of a mesh", "info mesh.ply")
    yield run("report", "report mesh.ply -o out.html")
