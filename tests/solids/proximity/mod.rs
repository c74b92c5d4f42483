//! Exact verdicts, distances, contacts and motions, for every kind of shape.

mod cells;
mod depths;
mod exact;
mod known_answers;
mod laws;
mod primitives;

use fcp::geometry::Vec3;
use fcp::{Collider, Distance, EncodeOptions, Mesh, Pose, QueryOptions, Shape};
use rand::Rng;
use rand::rngs::StdRng;

use crate::{encode, oracle, solids};

fn exact(mesh: &Mesh) -> Collider {
    let options = EncodeOptions { keep_source: true, ..Default::default() };
    Shape::encode(mesh, &options).unwrap().into()
}

/// The mesh as a descriptor alone, and with its source.
fn both_ways(mesh: &Mesh) -> [Collider; 2] {
    let shape = encode(mesh);
    let kept = shape.with_source(mesh).unwrap();
    [shape.into(), kept.into()]
}

fn with_margin(margin: f64) -> QueryOptions {
    QueryOptions { margin, ..Default::default() }
}

fn hits(a: &Collider, b: &Collider, pose: Pose, margin: f64) -> bool {
    let mut out = [2];
    a.collide(b, &[pose], &with_margin(margin), &mut out).unwrap();
    out[0] == 1
}

fn distance(a: &Collider, b: &Collider, pose: Pose) -> Distance {
    let mut out = [Distance::default()];
    a.distance(b, &[pose], f64::INFINITY, &QueryOptions::default(), &mut out).unwrap();
    out[0]
}

fn random_pose(reach: f64, rng: &mut StdRng) -> Pose {
    Pose::new(solids::rotation(rng), solids::direction(rng) * reach * rng.random_range(0.0..1.0))
}

/// The greatest depth among samples of either surface in the other solid.
fn sampled_depth(meshes: [&Mesh; 2], rng: &mut StdRng) -> f64 {
    let depth = |sample: usize| {
        let (point, solid) = (solids::on_surface(meshes[sample % 2], rng), meshes[1 - sample % 2]);
        if oracle::is_inside(solid, point) {
            oracle::distance_to_surface(solid, point)
        } else {
            0.0
        }
    };
    (0..400).map(depth).fold(0.0, f64::max)
}

fn signed_distance(mesh: &Mesh, point: Vec3) -> f64 {
    oracle::distance_to_surface(mesh, point)
        * if oracle::is_inside(mesh, point) { -1.0 } else { 1.0 }
}

/// Checks a result against the meshes that the shapes lie within `error` of, together.
///
/// Samples bound a depth from below, and the witness shows that it is reached.
fn check_distance(found: Distance, [a, b]: [&Mesh; 2], error: f64, rng: &mut StdRng) {
    let Distance { lower, upper, point_a, point_b, normal } = found;
    let (point_a, point_b, normal) = (Vec3::from(point_a), Vec3::from(point_b), Vec3::from(normal));
    let between = (point_b - point_a).dot(&normal);
    assert!(
        (normal.norm() - 1.0).abs() < 1e-6 && (lower - 1e-9..=upper + 1e-9).contains(&between),
        "{found:?}"
    );
    assert!(oracle::distance_to_surface(a, point_a) <= error, "{found:?}");
    assert!(oracle::distance_to_surface(b, point_b) <= error, "{found:?}");
    let gap = oracle::gap(a, b);
    if gap > 0.0 {
        assert!(lower - error <= gap && gap <= upper + error, "{gap} against {found:?}");
    } else {
        assert!(lower - error <= -sampled_depth([a, b], rng), "{found:?}");
        let reached = signed_distance(a, point_b).min(signed_distance(b, point_a));
        assert!(reached <= upper + error || upper > -error, "{reached} against {found:?}");
    }
}
