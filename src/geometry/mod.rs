//! Meshes, poses, search trees and the SIMD layer.

mod anchors;
mod bounds;
mod cloud;
pub(crate) mod convex;
mod disjoint_sets;
mod edges;
mod fingerprint;
mod frame;
mod mesh;
mod model;
mod partition;
pub(crate) mod polygons;
mod pose;
mod section;
pub mod shapes;
pub(crate) mod simd;
mod similarity;
mod skin;
pub(crate) mod triangle_tree;
mod triangles;
mod winding;

pub(crate) use anchors::anchors;
pub use bounds::Bounds;
pub(crate) use bounds::extremes;
pub use cloud::Cloud;
pub(crate) use disjoint_sets::DisjointSets;
pub(crate) use edges::for_each_edge;
pub(crate) use fingerprint::mixed;
pub(crate) use frame::{Frame, perpendicular, principal_axes};
pub use mesh::Mesh;
pub use model::Model;
pub(crate) use partition::partition;
pub(crate) use pose::Glide;
pub use pose::Pose;
pub(crate) use section::{cut, height_range};
pub(crate) use similarity::Similarity;
pub(crate) use skin::Skin;
pub(crate) use triangle_tree::TriangleTree;
pub(crate) use triangles::{Ball, Framed, Triangle, Triangles, area};
pub(crate) use winding::WindingTree;

/// A point or a direction in space.
pub type Vec3 = nalgebra::Vector3<f64>;
/// The same in single precision, which serves for local coordinates.
pub(crate) type Vec3f = nalgebra::Vector3<f32>;
pub(crate) type Vec2f = nalgebra::Vector2<f32>;
