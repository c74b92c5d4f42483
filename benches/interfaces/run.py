"""Prints one table for each size of mesh: see scripts/bench-interfaces."""

import subprocess
import sys
import tempfile
from pathlib import Path

import in_command
import in_python
import numpy as np
from inputs import ARM, Inputs, inputs_for

NAMES = ("C", "C++", "Python", "Command")


def save(given: Inputs, folder: Path) -> None:
    vertices, faces = given.mesh
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\n"
        "property double x\nproperty double y\nproperty double z\n"
        f"element face {len(faces)}\nproperty list int int vertex_indices\nend_header\n"
    )
    lists = np.insert(faces, 0, 3, axis=1).astype("<i4")
    (folder / "mesh.ply").write_bytes(
        header.encode() + vertices.tobytes() + lists.tobytes()
    )
    for name in ("points", "mixed", "apart", "overlapping", "scattered", "states"):
        getattr(given, name).tofile(folder / name)


def shown(seconds: float | None) -> str:
    if seconds is None:
        return ""
    units = (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9))
    name, size = next((unit for unit in units if seconds >= unit[1]), units[-1])
    return f"{float(f'{seconds / size:.2g}'):g} {name}"


def main() -> None:
    build, *sizes = sys.argv[1:]
    for size in map(int, sizes or (12, 20_000, 200_000, 2_000_000)):
        given, columns = inputs_for(size), {name: dict[str, float]() for name in NAMES}
        with tempfile.TemporaryDirectory() as folder:
            save(given, Path(folder))
            native = subprocess.check_output(
                [f"{build}/interfaces", ARM], cwd=folder, text=True
            )
            for interface, name, seconds in (
                line.split("\t") for line in native.splitlines()
            ):
                columns[interface][name] = float(seconds)
            columns["Python"].update(in_python.measure(given))
            columns["Command"].update(
                in_command.measure(given, Path(build, "fcp"), Path(folder))
            )
        print(
            f"\n| {size:,} triangles |", " | ".join(NAMES), "|\n" + "| --- " * 5 + "|"
        )
        for name in {**columns["Python"], **columns["Command"]}:
            cells = (shown(columns[interface].get(name)) for interface in NAMES)
            print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
