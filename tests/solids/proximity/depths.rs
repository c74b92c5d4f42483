//! Depths against closed forms and dense samples, where ties and ridges make them hard to find.

use std::f64::consts::FRAC_PI_2;

use fcp::geometry::{Vec3, shapes};
use fcp::{Cells, Collider, Contact, Mesh, Mode, Pose, Primitive, QueryOptions};
use nalgebra::Rotation3;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::primitives::{FACETING, samples};
use super::{both_ways, check_distance, distance, exact, random_pose, with_margin};
use crate::solids::{cube, shift};

fn quarter_turned(axis: Vec3, offset: Vec3) -> Pose {
    Pose::new(Rotation3::new(axis * FRAC_PI_2).into(), offset)
}

fn assert_depth(a: &Collider, b: &Collider, pose: Pose, truth: f64, width: f64) {
    for found in [distance(a, b, pose), distance(b, a, pose.inverse())] {
        assert!(
            (found.lower - 1e-15..=found.upper + 1e-15).contains(&-truth),
            "{truth}: {found:?}"
        );
        assert!(found.upper - found.lower <= width, "{truth}: {found:?}");
    }
}

#[test]
fn a_sheet_through_a_cone_is_deepest_between_its_side_and_its_base() {
    for size in [1e-6, 1.0, 1e6] {
        let cone = Primitive::cone(size / 2.0, size).unwrap().into();
        let sheet = Primitive::cuboid([size, size, 0.0]).unwrap().into();
        let pose = quarter_turned(Vec3::x(), Vec3::new(0.0, -0.25, -0.5) * size);
        assert_depth(&cone, &sheet, pose, size / 2.0 / (1.0 + 5_f64.sqrt()), 1e-4 * size);
    }
}

#[test]
fn a_plane_across_a_corner_is_deepest_where_three_walls_are_equally_far() {
    let normal = Vec3::new(1.0, 2.0, 3.0).normalize();
    let plane = Primitive::plane(normal.into(), 0.4 * normal.sum()).unwrap().into();
    for block in [Primitive::cuboid([1.0; 3]).unwrap().into(), exact(&cube(1.0))] {
        // The sheet has no inside, so only its own surface can be deep.
        assert_depth(&block, &plane, Pose::IDENTITY, 0.1, 1e-4);
    }
}

#[test]
fn square_poses_agree_with_the_meshes() {
    let rng = &mut StdRng::seed_from_u64(2);
    let mut shapes: Vec<(Collider, Mesh)> =
        samples().into_iter().map(|(primitive, mesh)| (primitive.into(), mesh)).collect();
    for mesh in [shapes::torus(0.3, 0.12, 12), shapes::cuboid([0.5, 0.5, 0.25])] {
        shapes.extend(both_ways(&mesh).map(|collider| (collider, mesh.clone())));
    }
    for ((a, first), (b, second)) in shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b)))
    {
        let axis = Vec3::ith(rng.random_range(0..3), rng.random_range(0..2).into());
        let pose =
            quarter_turned(axis, Vec3::from_fn(|_, _| f64::from(rng.random_range(-1..2)) / 8.0));
        let error = 2.0 * FACETING + a.tolerance() + b.tolerance();
        check_distance(
            distance(a, b, pose),
            [first, &second.mapped(|p| pose.apply(p))],
            error,
            rng,
        );
    }
}

#[test]
fn an_estimated_contact_is_nearly_the_deepest() {
    let rng = &mut StdRng::seed_from_u64(3);
    let [rough, kept] = both_ways(&shapes::torus(0.3, 0.1, 40));
    let floor: Vec<_> = (0..400)
        .map(|i| [(i % 20) as f32 / 20.0 - 0.5, (i / 20) as f32 / 20.0 - 0.5, 0.0])
        .collect();
    let others = [exact(&cube(0.5)), Cells::voxels(&floor, 0.05).unwrap().into()];
    let estimate = QueryOptions { mode: Mode::Estimate, ..Default::default() };
    let mut overlaps = 0;
    for ring in [&rough, &kept] {
        for other in others.iter().chain([&kept]).cycle().take(120) {
            let (pose, mut out) = (random_pose(0.6, rng), [Contact::default()]);
            if ring.contacts(other, &pose, &estimate, &mut out).unwrap() == 1 {
                // The ring's radius is 0.4.
                let found = distance(ring, other, pose);
                assert!((found.lower..=found.upper + 0.0201).contains(&-out[0].depth), "{out:?}");
                overlaps += 1;
            }
        }
    }
    assert!(overlaps > 100);
}

#[test]
fn a_speck_at_a_pole_has_contacts_there() {
    let ball = Collider::from(Primitive::sphere(0.5).unwrap());
    let can = Primitive::cylinder(0.25, 1.0).unwrap().into();
    let specks = [
        Primitive::sphere(0.0).unwrap().into(),
        Primitive::cuboid([1e-12; 3]).unwrap().into(),
        Cells::voxels(&[[0.0; 3], [1e-12, 0.0, 0.0]], 1e-12).unwrap().into(),
        exact(&shapes::torus(1e-12, 3e-13, 12)),
    ];
    for (large, speck) in [&ball, &can].into_iter().flat_map(|a| specks.iter().map(move |b| (a, b)))
    {
        let mut out = [Contact::default(); 3];
        let count =
            large.contacts(speck, &shift([0.0, 0.0, 0.5]), &with_margin(0.0), &mut out).unwrap();
        assert!(count > 0);
        for Contact { position, depth, .. } in &out[..count] {
            assert!((Vec3::from(*position) - Vec3::z() / 2.0).norm() < 1e-5 && depth.abs() < 1e-5);
        }
        assert_depth(large, speck, shift([0.0, 0.0, 0.4]), 0.1, 1e-5);
    }
}

#[test]
fn a_speck_at_a_balls_centre_has_contacts() {
    let ball = Collider::from(Primitive::sphere(5e5).unwrap());
    let (speck, mut out) = (exact(&shapes::torus(5e-7, 1.5e-7, 32)), [Contact::default(); 3]);
    assert!(ball.contacts(&speck, &Pose::IDENTITY, &with_margin(0.0), &mut out).unwrap() > 0);
    assert!((out[0].depth - 5e5).abs() < 2.0, "{out:?}");
}

#[test]
fn any_two_sizes_within_the_limits_meet() {
    let kinds = |size: f64| {
        let mut kinds = Vec::from(both_ways(&cube(size)));
        let centres = [[0.0; 3], [0.0, 0.0, size as f32 / 2.0]];
        kinds.extend(Cells::voxels(&centres, size).ok().map(Collider::from));
        kinds
    };
    let sizes = [1e-19, 1e-8, 1e9, 1e16, 1e19].map(|size| (size, kinds(size)));
    for (index, (size, large)) in sizes.iter().enumerate() {
        let small =
            sizes[..index].iter().filter(|other| other.0 < 1e-6 * size).flat_map(|other| &other.1);
        for (a, b) in small.flat_map(|b| large.iter().map(move |a| (a, b))) {
            for x in [0.3, 0.5, 0.6, 1e4] {
                let pose = shift([x * size, 0.0, 0.0]);
                for (a, b, pose) in [(a, b, pose), (b, a, pose.inverse())] {
                    let (found, room) = (distance(a, b, pose), 1e-6 * x);
                    let bracket = found.lower / size - room..=found.upper / size + room;
                    assert!(bracket.contains(&(x - 0.5)), "{size:e}, {x}: {found:?}");
                    let count =
                        a.contacts(b, &pose, &with_margin(0.0), &mut [Contact::default(); 2]);
                    assert_eq!(count.unwrap() > 0, x <= 0.5, "{size:e}, {x}");
                }
            }
        }
    }
}
