"""Scenes, guests and robots."""

import math
import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from pytest import approx

import fcp

# An arm 1 long turns about z, and a ball slides along it.
URDF = """<robot name="arm">
  <link name="base"/>
  <link name="arm"><collision><origin xyz="0.5 0 0"/>
    <geometry><mesh filename="package://parts/arm.stl"/></geometry></collision></link>
  <link name="tip"><collision><geometry><sphere radius="0.1"/></geometry></collision></link>
  <joint name="turn" type="continuous"><parent link="base"/><child link="arm"/>
    <axis xyz="0 0 1"/></joint>
  <joint name="slide" type="prismatic"><parent link="arm"/><child link="tip"/>
    <origin xyz="1 0 0"/><axis xyz="1 0 0"/><limit lower="0" upper="2" effort="1" velocity="1"/>
  </joint>
</robot>"""
SRDF = """<robot name="arm"><group name="reach"><joint name="slide"/></group>
  <disable_collisions link1="arm" link2="tip" reason="Adjacent"/></robot>"""
BALL = fcp.Shape.sphere(0.1)
QUARTER = math.pi / 2


@pytest.fixture
def robot(tmp_path):
    (tmp_path / "meshes").mkdir()
    trimesh.creation.box((1, 0.1, 0.1)).export(tmp_path / "meshes/arm.stl")
    (tmp_path / "arm.urdf").write_text(URDF)
    (tmp_path / "arm.srdf").write_text(SRDF)
    files, packages = (tmp_path / "arm.urdf", tmp_path / "arm.srdf"), {"parts": tmp_path / "meshes"}
    return fcp.Robot.load(*files, packages=packages, cache=tmp_path / "cache")


def test_a_scene_follows_its_changes(cube):
    scene = fcp.Scene()
    assert scene.closest().pair is None
    a, b = scene.add(cube), scene.add(cube, fcp.pose([1.05, 0, 0]))
    before = scene.copy()
    assert not scene.collide() and scene.collide(margin=0.06)
    assert scene.closest().pair == (a, b)
    assert scene.closest().distance.lower == approx(0.05, abs=1e-4)
    scene.set_margin(a, 0.06)
    assert scene.pairs() == [(a, b)]
    scene.set_shape(b, BALL)
    assert not scene.collide()
    scene.set_pose(b, np.eye(4))
    assert scene.collide()
    scene.allow(a, b)
    assert not scene.collide()
    scene.remove(b)
    assert (len(scene), len(before), before.collide()) == (1, 2, False)
    with pytest.raises(fcp.InvalidArgumentError):
        scene.remove(b)


def test_every_pair_is_listed():
    scene = fcp.Scene()
    for _ in range(60):
        scene.add(BALL)
    assert len(set(scene.pairs())) == 60 * 59 // 2
    assert [len(scene.pairs(most)) for most in (0, 64, 100)] == [0, 64, 100]


def test_threads_may_change_and_query_one_scene():
    scene = fcp.Scene()

    def churn(place):
        for _ in range(200):
            pair = tuple(scene.add(BALL, fcp.pose([place, 0, 0])) for _ in range(2))
            assert pair in scene.pairs()
            for body in pair:
                scene.remove(body)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(churn, range(4)))
    assert len(scene) == 0


def test_guests(cube):
    scene = fcp.Scene()
    body = scene.add(cube)
    guests = fcp.Guests([BALL, BALL], margins=[0, 0.15])
    beside, far = fcp.pose([[0.7, 0, 0], [0.7, 0.3, 0]]), fcp.pose([[-3, 0, 0], [0, 5, 0]])
    assert guests.pairs(beside, scene) == [(1, body)]
    assert guests.pairs(beside) == [(0, 1)]
    assert guests.closest(far, scene).distance.lower == approx(2.4, abs=1e-4)
    swept = guests.sweep(far, fcp.pose([[3, 0, 0], [0, 5, 0]]), scene)
    assert swept.pair == (0, body) and 0.38 < swept.free_until <= 0.4
    assert not fcp.Guests([BALL, BALL], 0.15, lambda a, b: len(scene) == 0).collide(beside, scene)
    with pytest.raises(ZeroDivisionError):
        fcp.Guests([BALL, BALL], 0.15, lambda a, b: 1 / 0).collide(beside, scene)
    with pytest.raises(fcp.InvalidArgumentError, match="2 guests"):
        guests.collide(beside[:1])


def test_a_robot_describes_itself(robot):
    assert robot.joints == [("turn", -math.inf, math.inf, False), ("slide", 0, 2, True)]
    robot.set_base(fcp.pose([0, 0, 5]))
    tip = robot.link_poses([QUARTER, 0.5])[robot.links.index("tip")]
    assert_allclose(tip[:3, 3], [0, 1.5, 5], atol=1e-6)
    with pytest.raises(fcp.InvalidArgumentError, match="shape"):
        robot.collide([0, 0, 0, 0])


def test_a_robot_in_a_scene(robot):
    scene = fcp.Scene()
    post = scene.add(BALL, fcp.pose([0, 2, 0]))
    states = [[0, 1], [QUARTER, 1], [QUARTER, 0]]
    assert robot.collide(states, scene).tolist() == [False, True, False]
    assert robot.collide(states[1]) is False
    assert [robot.collide(state, scene) for state in states] == [False, True, False]
    assert robot.collide(states[2], scene, margin=0.9) is True
    with pytest.raises(fcp.InvalidArgumentError, match=r"states\[1\]"):
        robot.collide([0, math.nan], scene)
    assert robot.pairs(states[1], scene) == [(robot.links.index("tip"), post)]
    assert robot.closest(states[2], scene).distance.lower == approx(0.8, abs=1e-4)
    assert 0.4 < robot.sweep([0, 1], [math.pi, 1], scene).free_until < 0.5
    assert not robot.sweep([0, 0], [math.pi, 0], scene, earliest=False)
    assert robot.contains(states[2], [[0, 0.5, 0], [0.5, 0, 0]]).tolist() == [True, False]

    changed = robot.copy()
    changed.hold("turn", QUARTER)
    changed.select_group("reach")
    assert changed.collide([[1], [0]], scene).tolist() == [True, False]
    changed.set_padding("tip", 0.9)
    assert changed.collide([0], scene)
    changed.allow("tip", post)
    assert not changed.collide([0], scene)
    robot.select_joints(["slide", "turn"])
    assert robot.collide([1, QUARTER], scene)


def test_attached_objects(robot):
    robot.attach("tool", "tip", BALL, fcp.pose([-0.5, 0, 0]))
    assert robot.collide([[0, 0], [0, 1]]).tolist() == [True, False]
    robot.allow("tool", "arm")
    assert not robot.collide([0, 0])
    robot.detach("tool")
    assert "tool" not in robot.links


def count_links(folder):
    return len(
        fcp.Robot.load(folder / "arm.urdf", packages=f"parts={folder}/meshes", cache=folder).links
    )


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_worker_loads_a_robot(robot, tmp_path):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_links, (tmp_path,)).get(120) == len(robot.links)
