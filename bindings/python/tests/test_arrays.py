"""Arrays as users really hold them, and arrays that are wrong."""

import tracemalloc

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal

import fcp


def layouts(array):
    yield array.tolist()
    yield np.asfortranarray(array)
    yield np.repeat(array, 2, axis=-1)[..., ::2]
    yield array[::-1].copy()[::-1]
    yield array.astype(array.dtype.newbyteorder())
    yield np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)  # read-only
    yield np.frombuffer(b"-" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "g", "i2", "u1", "i8"])
def test_points_of_any_dtype_and_layout(cube, random, dtype):
    points = (random.integers(0, 8, (200, 3)) / 5).astype(dtype)
    expected = (points < 0.5).all(axis=1)
    assert expected.any() and not expected.all()
    for given in layouts(points):
        assert_array_equal(cube.contains(given), expected)
        assert_array_equal(cube.signed_distance(given).distance < 0, expected)
        assert [cube.contains(point) for point in given] == expected.tolist()


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_poses_of_any_dtype_and_layout(cube, matrices, dtype):
    ball = fcp.Shape.sphere(0.7)
    matrices = matrices[:100]
    gaps = np.linalg.norm(np.maximum(abs(matrices[:, :3, 3]) - 0.5, 0), axis=1) - 0.7
    for form in (matrices.astype(dtype), fcp.to_rows(matrices).astype(dtype)):
        for given in layouts(form):
            assert_array_equal(cube.collide(ball, given), gaps < 0)
            assert [cube.collide(ball, pose) for pose in given] == (gaps < 0).tolist()
            assert_allclose(cube.distance(ball, given).lower[gaps > 0], gaps[gaps > 0], atol=1e-4)


def test_large_batches_agree_in_every_form(brick, cube, matrices, random):
    one_by_one = [brick.collide(cube, matrix) for matrix in matrices]
    assert 0.3 < np.mean(one_by_one) < 0.7
    for threads in (0, 1):
        assert brick.collide(cube, matrices, threads=threads).tolist() == one_by_one
        assert brick.collide(cube, fcp.to_rows(matrices), threads=threads).tolist() == one_by_one
    points = random.uniform(-0.7, 0.7, (50_001, 3))
    reach = abs(points).max(axis=1)
    clear = abs(reach - 0.5) > 1e-5
    assert_array_equal(cube.contains(points)[clear], (reach < 0.5)[clear])


def test_leading_axes_are_kept(cube, matrices):
    assert cube.contains([0, 0, 0]) is True
    assert cube.collide(cube, np.eye(4, dtype=int)) is True
    for axes in [(0,), (1,), (4, 4), (4, 0), (12,), (2, 3, 12)]:
        poses = matrices[: int(np.prod(axes))].reshape(*axes, 4, 4)
        assert cube.collide(cube, poses).shape == axes
        assert cube.collide(cube, fcp.to_rows(poses)).shape == axes
        assert cube.distance(cube, poses).normal.shape == (*axes, 3)
        assert cube.contains(np.zeros((*axes, 3))).shape == axes


def test_batches_are_not_copied(cube, matrices):
    batches = [np.zeros((20_000, 3), dtype) for dtype in ("f4", "f8")]
    for batch in [*batches, matrices, fcp.to_rows(matrices)]:
        tracemalloc.start()
        cube.contains(batch) if batch.shape[-1] == 3 else cube.collide(cube, batch)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert len(batch) <= peak < batch.nbytes / 4


def test_rounding_a_far_point_never_takes_it_outside(random):
    low = 10_000.00001  # The nearest single is less.
    box = trimesh.creation.box(bounds=[[low, 0, 0], [low + 1, 1, 1]])
    inside = [low + 1e-5, 0.5, 0.5]
    for shape in (fcp.Shape.encode(box, keep_source=True), fcp.Shape.half_space([-1, 0, 0], -low)):
        answers = shape.contains([inside, [low - 0.01, 0.5, 0.5], [np.nan, 0, 0]])
        assert answers.tolist() == [True, False, False]
        assert shape.contains(inside) is True


def test_quaternions_in_either_order(random):
    wxyz = trimesh.transformations.random_quaternion(random.random((3, 5)), 5)
    positions = random.normal(size=(5, 3))
    expected = trimesh.transformations.quaternion_matrix(wxyz)
    expected[:, :3, 3] = positions
    assert_allclose(fcp.to_matrices(fcp.pose(positions, wxyz=wxyz)), expected, atol=1e-14)
    assert_allclose(fcp.pose(positions, xyzw=np.roll(wxyz, -1, 1)), fcp.to_rows(expected))
    assert fcp.pose(positions[:, None], wxyz=wxyz[:2]).shape == (5, 2, 12)
    quarter = fcp.pose([1, 2, 3], xyzw=[0, 0, 0.707, 0.707])
    assert_allclose(quarter, [0, -1, 0, 1, 0, 0, 0, 0, 1, 1, 2, 3], atol=1e-14)


TRIANGLE = np.eye(3)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda s: s.contains(np.zeros((3, 5))), r"\(\.\.\., 3\), not \(3, 5\)"),
        (lambda s: s.contains(np.zeros(6)), "shape"),
        (lambda s: s.contains(1.0), "shape"),
        (lambda s: s.contains(np.zeros((2, 3), complex)), "real numbers"),
        (lambda s: s.contains([[0, 0, 0], [0, 0]]), "points"),
        (lambda s: s.contains([0, 0, 0], margin=-1e-12), "margin"),
        (lambda s: s.contains([0, 0, 0], mode="fast"), "mode"),
        (lambda s: s.contains([0, 0, 0], threads=-1), "threads"),
        (lambda s: s.collide(s, np.eye(3)), "shape"),
        (lambda s: s.collide(s, np.zeros((5, 7))), "fcp.pose"),
        (lambda s: s.collide(s, ([0, 0, 0], [0, 0, 0, 1])), "poses"),
        (lambda s: s.collide(s, np.diag([2.0, 2, 2, 1])), "rotation"),
        (lambda s: s.collide(s, np.diag([1.0, 1, 1, np.nan])), "0 0 0 1"),
        (lambda s: s.collide(s, fcp.to_matrices(fcp.pose([1, 0, 0])).T), "transposed"),
        (lambda s: s.contacts(s, fcp.pose(np.zeros((2, 3)))), "one pose"),
        (lambda s: s.contacts(s, np.eye(4), -1), "most"),
        (lambda s: s.enclosing_spheres(10**9), "1024"),
        (lambda s: fcp.pose(xyzw=[0, 0, 0, 0]), "length"),
        (lambda s: fcp.pose(xyzw=[0, 0, 0, 1], wxyz=[1, 0, 0, 0]), "both"),
        (lambda s: fcp.pose(np.zeros((2, 3)), xyzw=np.eye(4)), "match"),
        (lambda s: s.encode((TRIANGLE, [[0, 1, 2 + 2**32]])), "whole numbers"),
        (lambda s: s.encode((TRIANGLE, [[0, 1, -1]])), "whole numbers"),
        (lambda s: s.encode((TRIANGLE, [[0, 1, 1.5]])), "whole numbers"),
        (lambda s: s.encode((TRIANGLE, [[0, 1, 2, 0]])), r"\(n, 3\)"),
        (lambda s: s.encode((TRIANGLE, [[0, 1, 2]]), tolerance=0), "positive"),
        (lambda s: s.encode((TRIANGLE, [[0, 1, 2]]), scale=0), "zero"),
        (lambda s: s.load("cube.fcp\0.stl"), "NUL"),
    ],
)
def test_wrong_arguments_are_refused(cube, call, words):
    with pytest.raises(fcp.InvalidArgumentError, match=words):
        call(cube)


@pytest.mark.parametrize("entry", [(0, 0), (3, 1)])
def test_a_refusal_names_the_pose(cube, matrices, entry):
    matrices[2777][entry] = 5
    with pytest.raises(ValueError, match=r"poses\[2777\]"):
        cube.collide(cube, matrices)


@pytest.mark.parametrize("other", [None, 12345, fcp.Scene()])
def test_only_a_shape_passes_for_one(cube, other):
    for query in (cube.collide, cube.distance, cube.contacts):
        with pytest.raises(TypeError, match="fcp.Shape"):
            query(other, np.eye(4))
