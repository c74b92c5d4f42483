"""One body: making it, measuring it and querying it."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _abi, results
from ._arrays import Answers, answers, column, real, rows
from ._library import (
    ONE,
    Answer,
    Handle,
    StrPath,
    bare,
    checked,
    fail,
    lib,
    listed,
    optional_text,
    output,
    pointer,
    text,
    unsigned,
)
from .mesh import Mesh, MeshLike, mesh_arguments
from .options import EncodeOptions, QueryOptions, encode_options, query_options
from .poses import either_form, one_pose, to_matrices, to_rows

if TYPE_CHECKING:
    from typing_extensions import Unpack

_collide_row, _collide_matrix = bare.fcp_collide, bare.fcp_collide_matrices
_FLOAT64 = np.dtype(np.float64)
_contains_one = {np.dtype(np.float32): bare.fcp_contains, _FLOAT64: bare.fcp_contains_doubles}
_ndarray = np.ndarray

_MOST_SPHERES = 1024


class Shape(Handle):
    """An encoded solid, a primitive or a set of cells. It never changes.

    A pose places the other shape in this one's frame. Queries take one point or pose, or an array
    of them with any leading axes.
    """

    __slots__ = ("_recipe",)

    def __init__(self, make: Callable[..., None], *arguments: Any):
        """For the package's own use: make a shape with one of the static methods."""
        super().__init__(lib.fcp_shape_free, make, *arguments)
        # How to make it again, if it has no file form.
        self._recipe: tuple[Callable[..., Shape], tuple[Any, ...]] | None = None

    @staticmethod
    def load(path: StrPath) -> Shape:
        """Loads an .fcp file."""
        return Shape(lib.fcp_shape_load, text(path))

    @staticmethod
    def from_bytes(contents: bytes | bytearray | memoryview) -> Shape:
        """Loads the contents of an .fcp file."""
        contents = memoryview(contents).tobytes()
        return Shape(lib.fcp_shape_load_memory, contents, len(contents))

    @staticmethod
    def encode(mesh: MeshLike, **options: Unpack[EncodeOptions]) -> Shape:
        """Encodes a trimesh mesh or scene, an `fcp.Mesh`, or a pair of vertices and faces."""
        return Shape(lib.fcp_shape_encode, *mesh_arguments(mesh), encode_options(**options))

    @staticmethod
    def encode_cached(
        mesh: MeshLike, folder: StrPath | None = None, **options: Unpack[EncodeOptions]
    ) -> Shape:
        """As `encode`, but each mesh is encoded once and then read from a cache folder."""
        settings = encode_options(**options), optional_text(folder)
        return Shape(lib.fcp_shape_encode_cached, *mesh_arguments(mesh), *settings)

    @staticmethod
    def encode_file(path: StrPath, **options: Unpack[EncodeOptions]) -> Shape:
        """Encodes the mesh or the point cloud in a file."""
        return Shape(lib.fcp_shape_encode_file, text(path), encode_options(**options))

    @staticmethod
    def encode_cloud(
        points: ArrayLike, normals: ArrayLike | None = None, **options: Unpack[EncodeOptions]
    ) -> Shape:
        """Encodes points on a solid's surface: an array, or a trimesh point cloud."""
        xyz = rows(getattr(points, "vertices", points), 3, float, "points")
        outward = rows(np.empty((0, 3)) if normals is None else normals, 3, float, "normals")
        arrays = pointer(xyz), xyz.size // 3, pointer(outward), outward.size // 3
        return Shape(lib.fcp_shape_encode_cloud, *arrays, encode_options(**options))

    def with_source(self, mesh: MeshLike) -> Shape:
        """This shape with its source kept, which makes answers exact. Any other mesh fails."""
        return Shape(lib.fcp_shape_with_source, self, *mesh_arguments(mesh))

    @staticmethod
    def sphere(radius: float) -> Shape:
        """A ball about the origin."""
        return _primitive("sphere", radius)

    @staticmethod
    def box(x: float, y: float, z: float) -> Shape:
        """A centred box with sides of these whole lengths."""
        return _primitive("box", x, y, z)

    @staticmethod
    def cylinder(radius: float, length: float) -> Shape:
        """A centred cylinder along z."""
        return _primitive("cylinder", radius, length)

    @staticmethod
    def capsule(radius: float, length: float) -> Shape:
        """The points within `radius` of a centred segment along z."""
        return _primitive("capsule", radius, length)

    @staticmethod
    def cone(radius: float, length: float) -> Shape:
        """A cone with its base at z = -length / 2 and its tip at z = length / 2."""
        return _primitive("cone", radius, length)

    @staticmethod
    def plane(normal: ArrayLike, offset: float) -> Shape:
        """The thin sheet of points p with normal . p = offset."""
        return _primitive("plane", *rows(normal, 3, float, "normal", ndim=1), offset)

    @staticmethod
    def half_space(normal: ArrayLike, offset: float) -> Shape:
        """The solid of points p with normal . p <= offset."""
        return _primitive("half_space", *rows(normal, 3, float, "normal", ndim=1), offset)

    @staticmethod
    def points(centres: ArrayLike, radius: float = 0.0) -> Shape:
        """Balls about a sensor's points, in single precision. Those not finite are left out."""
        return _cells("points", centres, radius)

    @staticmethod
    def voxels(centres: ArrayLike, side: float) -> Shape:
        """The same for cubes, square to the axes."""
        return _cells("voxels", centres, side)

    def save(self, path: StrPath) -> None:
        """Writes an .fcp file."""
        lib.fcp_shape_save(self, text(path))

    def to_bytes(self) -> bytes:
        """The contents of an .fcp file."""
        size = output(ctypes.c_size_t, lib.fcp_shape_save_memory, self, None, 0)
        contents = ctypes.create_string_buffer(size)
        output(ctypes.c_size_t, lib.fcp_shape_save_memory, self, contents, size)
        return contents.raw

    def __reduce__(self) -> Any:
        return self._recipe or (Shape.from_bytes, (self.to_bytes(),))

    def __copy__(self) -> Shape:
        shared = Shape(lib.fcp_shape_share, self)
        shared._recipe = self._recipe
        return shared

    def __deepcopy__(self, memo: object) -> Shape:
        return self.__copy__()

    def prepare(self) -> None:
        """Builds the query structures now, so that the first query does not."""
        lib.fcp_shape_prepare(self)

    @property
    def tolerance(self) -> float:
        """The proved bound on the distance between the descriptor and its source."""
        return float(output(ctypes.c_double, lib.fcp_shape_tolerance, self))

    @property
    def is_exact(self) -> bool:
        """Whether answers carry no tolerance."""
        return bool(output(ctypes.c_uint8, lib.fcp_shape_is_exact, self))

    @property
    def volume(self) -> float:
        """The volume of the descriptor's solid, or of a primitive."""
        return float(output(ctypes.c_double, lib.fcp_volume, self))

    def info(self) -> results.ShapeInfo:
        """The descriptor's sizes, and the memory in use."""
        kind = _abi.fcp_shape_info
        info = output(kind, lib.fcp_shape_get_info, self, ctypes.sizeof(kind))
        return results.ShapeInfo(*(getattr(info, name) for name in results.ShapeInfo._fields))

    def hull(self, **options: Unpack[QueryOptions]) -> Mesh:
        """The convex hull."""
        return Mesh(lib.fcp_hull, self, query_options(**options))

    def aligned_box(self) -> results.AlignedBox:
        """The source's exact axis-aligned box."""
        box = output(_abi.fcp_aabb, lib.fcp_aligned_box, self)
        return results.AlignedBox(np.array(box.min), np.array(box.max))

    def oriented_box(self, **options: Unpack[QueryOptions]) -> results.OrientedBox:
        """A box of nearly the least volume."""
        box = output(_abi.fcp_obb, lib.fcp_oriented_box, self, query_options(**options))
        return results.OrientedBox(to_matrices(np.frombuffer(box.pose)), np.array(box.size))

    def minimum_sphere(self, **options: Unpack[QueryOptions]) -> results.Sphere:
        """The smallest sphere."""
        sphere = output(_abi.fcp_sphere, lib.fcp_minimum_sphere, self, query_options(**options))
        return results.Sphere(np.array(sphere.centre), sphere.radius)

    def enclosing_spheres(self, most: int) -> results.SphereCover:
        """Up to `most` spheres, from 1 to 1024, that are proved to enclose the source."""
        # Past the limit, this leaves the refusal to the library and allocates little.
        table = np.empty((min(unsigned(most, "most"), 4 * _MOST_SPHERES), 4))
        found = ctypes.c_size_t()
        room = len(table), pointer(table), ctypes.byref(found)
        overshoot = output(ctypes.c_double, lib.fcp_enclosing_spheres, self, *room)
        return results.SphereCover(table[: found.value, :3], table[: found.value, 3], overshoot)

    def inertia(
        self, *, mass: float | None = None, density: float | None = None
    ) -> results.Inertia:
        """The centre of mass and the inertia tensor, given either the mass or the density."""
        if (mass is None) == (density is None):
            raise TypeError("give either mass or density")
        function = lib.fcp_inertia_for_density if mass is None else lib.fcp_inertia_for_mass
        found = output(_abi.fcp_inertia, function, self, density if mass is None else mass)
        return results.Inertia(found.mass, np.array(found.centre), np.reshape(found.tensor, (3, 3)))

    def contains(self, points: ArrayLike, **options: Unpack[QueryOptions]) -> Answers:
        """Whether each point is inside or within the margin. One that is not finite is outside."""
        given = real(points, "points")
        if given.shape == (3,) and (function := _contains_one.get(given.dtype)):
            settings, out = query_options(**options) if options else None, Answer()
            if status := function(self._as_parameter_, given.tobytes(), ONE, settings, out):
                fail(status)
            return out[0]
        if given.dtype.kind == "f" and given.itemsize <= 4:
            return self._test_points(lib.fcp_contains, given, np.float32, options)
        return self._test_points(lib.fcp_contains_doubles, given, np.float64, options)

    def contains_poly(self, points: ArrayLike, **options: Unpack[QueryOptions]) -> Answers:
        """Estimates points from the polynomials, with no index. It needs `mode="estimate"`."""
        return self._test_points(lib.fcp_contains_poly, points, np.float32, options)

    def _test_points(
        self, function: Callable[..., None], points: ArrayLike, dtype: Any, options: QueryOptions
    ) -> Answers:
        xyz = rows(points, 3, dtype, "points")
        out = np.empty(xyz.shape[:-1], bool)
        function(self, pointer(xyz), out.size, query_options(**options), pointer(out))
        return answers(out)

    def signed_distance(
        self, points: ArrayLike, **options: Unpack[QueryOptions]
    ) -> results.SignedDistance:
        """Each point's signed distance, less the margin, and its gradient, in single precision."""
        xyz = rows(points, 3, np.float32, "points")
        out = np.empty((*xyz.shape[:-1], 4), np.float32)
        settings = query_options(**options)
        lib.fcp_signed_distance(self, pointer(xyz), xyz.size // 3, settings, pointer(out))
        return results.SignedDistance(column(out, 0), out[..., 1:])

    def collide(self, other: Shape, poses: ArrayLike, **options: Unpack[QueryOptions]) -> Answers:
        """Whether `other` collides with this shape at each pose, or comes within the margin."""
        if type(other) is not Shape:
            checked(other, Shape, "other")
        if type(poses) is not _ndarray or poses.dtype is not _FLOAT64:
            poses = either_form(poses, "poses")
        shape = poses.shape
        if shape == (4, 4):
            function = _collide_matrix
        elif shape == (12,):
            function = _collide_row
        else:
            return self._collide_batch(other, poses, options)
        a, b, out = self._as_parameter_, other._as_parameter_, Answer()
        settings = query_options(**options) if options else None
        if status := function(a, b, poses.tobytes(), ONE, settings, out):
            fail(status)
        return out[0]

    def _collide_batch(self, other: Shape, poses: ArrayLike, options: QueryOptions) -> Answers:
        batch = either_form(poses, "poses")
        if batch.shape[-1] == 12:
            function, out = lib.fcp_collide, np.empty(batch.shape[:-1], bool)
        else:
            function, out = lib.fcp_collide_matrices, np.empty(batch.shape[:-2], bool)
        function(self, other, pointer(batch), out.size, query_options(**options), pointer(out))
        return out

    def collide_strided(
        self,
        other: Shape,
        poses: ArrayLike,
        layer_stride: int,
        vertex_stride: int,
        **options: Unpack[QueryOptions],
    ) -> Answers:
        """Estimates poses from ring samples, which can miss a deep contact.

        It needs `mode="estimate"`. Each stride is from 1 to 16.
        """
        shapes, batch = (self, checked(other, Shape, "other")), to_rows(poses)
        strides = unsigned(layer_stride, "layer_stride"), unsigned(vertex_stride, "vertex_stride")
        out, settings = np.empty(batch.shape[:-1], bool), query_options(**options)
        lib.fcp_collide_strided(*shapes, pointer(batch), out.size, *strides, settings, pointer(out))
        return answers(out)

    def distance(
        self,
        other: Shape,
        poses: ArrayLike,
        *,
        cutoff: float = math.inf,
        **options: Unpack[QueryOptions],
    ) -> results.Distance:
        """Brackets the signed distance at each pose. Beyond `cutoff` it may give only `lower`."""
        shapes, batch = (self, checked(other, Shape, "other")), to_rows(poses)
        out = np.empty((*batch.shape[:-1], results.DISTANCE_WIDTH))
        count, settings = batch.size // 12, query_options(**options)
        lib.fcp_distance_within(*shapes, pointer(batch), count, cutoff, settings, pointer(out))
        return results.distance_of(out)

    def contacts(
        self, other: Shape, pose: ArrayLike, most: int = 16, **options: Unpack[QueryOptions]
    ) -> results.Contacts:
        """Up to `most` contacts at one pose. There is one at least exactly when they collide."""
        query = self, checked(other, Shape, "other"), one_pose(pose), query_options(**options)
        table = listed(np.float64, results.CONTACT_WIDTH, most, lib.fcp_contacts, *query)
        return results.Contacts(table[:, :3], table[:, 3:6], table[:, 6])

    def sweep(
        self, other: Shape, start: ArrayLike, end: ArrayLike, **options: Unpack[QueryOptions]
    ) -> results.Sweep:
        """Moves `other` between two poses, and finds a time up to which that is proved free."""
        motion = checked(other, Shape, "other"), one_pose(start, "start"), one_pose(end, "end")
        settings = query_options(**options)
        return results.sweep_of(
            output(_abi.fcp_sweep_result, lib.fcp_sweep, self, *motion, settings)
        )


def _primitive(kind: str, *sizes: float) -> Shape:
    sizes = tuple(map(float, sizes))
    shape = Shape(getattr(lib, f"fcp_shape_{kind}"), *sizes)
    shape._recipe = _primitive, (kind, *sizes)
    return shape


def _cells(kind: str, centres: ArrayLike, size: float) -> Shape:
    # The recipe needs a copy, since a sensor's driver may reuse its array.
    xyz = rows(centres, 3, np.float32, "centres").copy()
    shape = Shape(getattr(lib, f"fcp_shape_{kind}"), pointer(xyz), xyz.size // 3, size)
    shape._recipe = _cells, (kind, xyz, size)
    return shape
