//! Primitives against closed forms, and against fine meshes of themselves.

use std::f64::consts::{PI, TAU};

use fcp::geometry::{Vec3, shapes};
use fcp::{Collider, Mesh, Pose, Primitive, SignedDistance};
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::{both_ways, check_distance, distance, hits, random_pose, signed_distance, with_margin};
use crate::solids::{self, cube, shift};

const SIDES: u32 = 32;
/// No facet of the meshes below is farther than this from its primitive.
pub const FACETING: f64 = 0.004;

/// An outline in radius and height, from the bottom of the axis to its top, turned about it.
fn turned(outline: &[[f64; 2]]) -> Mesh {
    let mut mesh = Mesh::default();
    for ([radius, z], ring) in outline.iter().zip(0..) {
        for side in 0..SIDES {
            let (sin, cos) = (TAU * f64::from(side) / f64::from(SIDES)).sin_cos();
            mesh.vertices.push([radius * cos, radius * sin, *z]);
            let (a, b) = (ring * SIDES + side, ring * SIDES + (side + 1) % SIDES);
            if ring > 0 && *radius > 1e-9 {
                mesh.triangles.push([a - SIDES, b, a]);
            }
            if ring > 0 && outline[ring as usize - 1][0] > 1e-9 {
                mesh.triangles.push([a - SIDES, b - SIDES, b]);
            }
        }
    }
    mesh
}

fn capsule(radius: f64, length: f64) -> Mesh {
    let place = |step: i32, z: f64| {
        let (sin, cos) = (PI * f64::from(step) / 16.0).sin_cos();
        [radius * sin, z - radius * cos]
    };
    let upper = (if length > 0.0 { 8 } else { 9 }..=16).map(|step| place(step, length / 2.0));
    turned(&(0..=8).map(|step| place(step, -length / 2.0)).chain(upper).collect::<Vec<_>>())
}

pub fn samples() -> Vec<(Primitive, Mesh)> {
    vec![
        (Primitive::sphere(0.3).unwrap(), capsule(0.3, 0.0)),
        (Primitive::capsule(0.15, 0.5).unwrap(), capsule(0.15, 0.5)),
        (Primitive::cuboid([0.8, 0.5, 0.2]).unwrap(), shapes::cuboid([0.8, 0.5, 0.2])),
        (
            Primitive::cylinder(0.25, 0.6).unwrap(),
            turned(&[[0.0, -0.3], [0.25, -0.3], [0.25, 0.3], [0.0, 0.3]]),
        ),
        (Primitive::cone(0.3, 0.7).unwrap(), turned(&[[0.0, -0.35], [0.3, -0.35], [0.0, 0.35]])),
    ]
}

#[test]
fn every_pair_agrees_with_its_meshes() {
    let rng = &mut StdRng::seed_from_u64(1);
    let torus = shapes::torus(0.3, 0.12, 12);
    let mut shapes: Vec<(Collider, Mesh)> =
        samples().into_iter().map(|(p, mesh)| (p.into(), mesh)).collect();
    shapes.extend(both_ways(&torus).map(|collider| (collider, torus.clone())));
    for ((a, first), (b, second)) in shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b)))
    {
        for _ in 0..4 {
            let (pose, tolerance) = (random_pose(1.2, rng), a.tolerance() + b.tolerance());
            let found = distance(a, b, pose);
            check_distance(
                found,
                [first, &second.mapped(|p| pose.apply(p))],
                2.0 * FACETING + tolerance,
                rng,
            );
            assert!(found.upper - found.lower <= (3.0 * tolerance).max(2e-4), "{found:?}");
            assert!(hits(a, b, pose, found.upper.max(0.0) + 1e-9));
            let clear = found.lower - 3.0 * tolerance - 1e-9;
            assert!(clear < 0.0 || !hits(a, b, pose, clear));
        }
    }
}

#[test]
fn volumes_and_points_agree_with_the_meshes() {
    let rng = &mut StdRng::seed_from_u64(2);
    for (primitive, mesh) in samples() {
        assert!((primitive.volume() / mesh.volume() - 1.0).abs() < 0.02);
        let collider = Collider::from(primitive);
        for _ in 0..300 {
            let point = (solids::in_cube(rng) * 0.5).cast::<f32>();
            let (mut found, mut inside) = ([SignedDistance::default()], [2]);
            collider.signed_distance(&[point.into()], &with_margin(0.0), &mut found).unwrap();
            collider.contains(&[point.into()], &with_margin(0.0), &mut inside).unwrap();
            let [SignedDistance { distance, gradient }] = found;
            assert!((f64::from(distance) - signed_distance(&mesh, point.cast())).abs() < FACETING);
            assert!(
                signed_distance(
                    &mesh,
                    (point - nalgebra::Vector3::from(gradient) * distance).cast()
                )
                .abs()
                    < FACETING
            );
            assert_eq!(inside[0] == 1, distance <= 0.0);
        }
    }
}

#[test]
fn closed_forms() {
    let make = |primitive: fcp::Result<Primitive>| Collider::from(primitive.unwrap());
    let (ball, can) = (make(Primitive::sphere(0.5)), make(Primitive::cylinder(0.5, 2.0)));
    let (block, cone) = (make(Primitive::cuboid([1.0; 3])), make(Primitive::cone(1.0, 1.0)));
    let floor = make(Primitive::half_space([0.0, 0.0, 2.0], -2.0));
    let sheet = make(Primitive::plane([0.0, 0.0, 1.0], -1.0));
    let (point, [_, mesh]) = (make(Primitive::sphere(0.0)), both_ways(&cube(1.0)));
    for (a, b, offset, expected) in [
        (&ball, &ball, [0.6, 0.8, 0.0], 0.0),
        (&ball, &ball, [0.36, 0.48, 0.0], -0.4),
        (&can, &can, [3.0, 4.0, 0.5], 4.0),
        (&can, &ball, [3.5, 0.0, 5.0], 4.5),
        (&block, &can, [0.0, 0.9, 0.0], -0.1),
        (&cone, &point, [1.0, 0.0, 0.5], 0.5_f64.sqrt()),
        (&floor, &mesh, [1e4, 7.0, 2.0], 2.5),
        (&floor, &mesh, [0.0, 0.0, -50.0], -49.5),
        (&floor, &point, [0.0, 0.0, -3.0], -2.0),
        (&sheet, &mesh, [0.0, 0.0, -50.0], 48.5),
        (&sheet, &ball, [9.0, 0.0, -1.2], -0.3),
        (&floor, &sheet, [0.0, 0.0, 3.0], 3.0),
        (&sheet, &sheet, [5.0, 0.0, -2.0], 2.0),
        (&mesh, &point, [1e12, 0.0, 0.0], 1e12 - 0.5),
    ] {
        for (a, b, pose) in [(a, b, shift(offset)), (b, a, shift(offset).inverse())] {
            let found = distance(a, b, pose);
            assert!(
                found.lower - 1e-5 <= expected && expected <= found.upper + 1e-5,
                "{expected}: {found:?}"
            );
            assert!(found.upper - found.lower < 1e-4 * expected.abs().max(1.0), "{found:?}");
            assert_eq!(hits(a, b, pose, 0.0), expected <= 0.0);
        }
    }
    assert!(hits(
        &floor,
        &sheet,
        Pose::new(*nalgebra::Rotation3::new(Vec3::x() * 1e-3).matrix(), Vec3::z()),
        0.0
    ));
}

#[test]
fn a_ball_that_nearly_coincides_with_another_is_shallow_in_it() {
    let ball = Collider::from(Primitive::sphere(0.5).unwrap());
    let found = distance(&ball, &ball, shift([0.0, 0.1, 0.0]));
    assert!(
        (-0.103..=-0.1).contains(&found.lower) && (found.upper + 0.1).abs() < 1e-4,
        "{found:?}"
    );
}

#[test]
fn sizes_are_checked() {
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        let made = [
            Primitive::sphere(bad),
            Primitive::cuboid([1.0, bad, 1.0]),
            Primitive::cone(1.0, bad),
            Primitive::cylinder(bad, 1.0),
        ];
        assert!(made.iter().all(Result::is_err));
    }
    assert!(
        Primitive::plane([0.0; 3], 0.0).is_err()
            && Primitive::half_space([1.0, 0.0, 0.0], f64::NAN).is_err()
    );
}
