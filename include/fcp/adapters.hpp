// What the adapters for other libraries share. Include <fcp_fcl.hpp> or <fcp_coal.hpp>.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef FCP_ADAPTERS_HPP
#define FCP_ADAPTERS_HPP

#include <Eigen/Geometry>
#include <cmath>
#include <string>

#include "../fcp.hpp"

#ifndef FCP_HAS_EIGEN
#error "Include the adapter before <fcp.hpp>, or define FCP_WITH_EIGEN."
#endif

namespace fcp {

/// The adapters' default: keep the mesh, so that answers are exact as the other library's are.
inline EncodeOptions exact_encoding() {
  EncodeOptions options;
  options.keep_source = 1;
  return options;
}

/// The pose of b in a's frame, given each one's place in the world.
inline Pose relative_pose(const Eigen::Isometry3d& a, const Eigen::Isometry3d& b) {
  return to_pose(a.inverse() * b);
}

/// Tests two shapes that are placed in the world.
inline bool collide(const Shape& a, const Eigen::Isometry3d& a_place, const Shape& b,
                    const Eigen::Isometry3d& b_place, const QueryOptions& options = {}) {
  return a.collide(b, relative_pose(a_place, b_place), options);
}

/// Brackets their signed distance. Vectors are in the world's frame.
inline Distance distance(const Shape& a, const Eigen::Isometry3d& a_place, const Shape& b,
                         const Eigen::Isometry3d& b_place, double cutoff = no_cutoff) {
  Distance found = a.distance(b, relative_pose(a_place, b_place), cutoff);
  if (std::isinf(found.upper)) return found;
  for (double* point : {found.point_a, found.point_b})
    Eigen::Vector3d::Map(point) = a_place * Eigen::Vector3d(point);
  Eigen::Vector3d::Map(found.normal) = a_place.linear() * Eigen::Vector3d(found.normal);
  return found;
}

/// Up to `most` of their contacts, deepest first. Vectors are in the world's frame.
inline std::vector<Contact> contacts(const Shape& a, const Eigen::Isometry3d& a_place,
                                     const Shape& b, const Eigen::Isometry3d& b_place,
                                     std::size_t most, const QueryOptions& options = {}) {
  std::vector<Contact> found = a.contacts(b, relative_pose(a_place, b_place), most, options);
  for (Contact& contact : found) {
    Eigen::Vector3d::Map(contact.position) = a_place * Eigen::Vector3d(contact.position);
    Eigen::Vector3d::Map(contact.normal) = a_place.linear() * Eigen::Vector3d(contact.normal);
  }
  return found;
}

namespace detail {

[[noreturn]] inline void refuse(const std::string& cause) {
  throw Error(FCP_ERROR_INVALID_ARGUMENT, cause.c_str());
}

template <class Vector>
Vertex vertex(const Vector& v) {
  return {double(v[0]), double(v[1]), double(v[2])};
}

/// The other libraries build their trees beforehand, so no query should pause for FCP's.
inline Shape prepared(Shape shape) {
  shape.prepare();
  return shape;
}

/// Collects another library's vertices and convex faces.
struct Polygons {
  std::vector<Vertex> vertices;
  std::vector<Triangle> triangles;

  template <class Vector>
  Polygons(const Vector* first, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) vertices.push_back(vertex(first[i]));
  }
  Polygons() = default;

  template <class Corners>
  void add(const Corners& corners, int count) {
    for (int i = 2; i < count; ++i) {
      triangles.push_back(
          {std::uint32_t(corners[0]), std::uint32_t(corners[i - 1]), std::uint32_t(corners[i])});
    }
  }
  void add(std::initializer_list<std::size_t> corners) {
    add(corners.begin(), int(corners.size()));
  }

  /// With no faces, the vertices are a set of points.
  Shape shape(const EncodeOptions& options) const {
    if (!triangles.empty()) return prepared(Shape::encode(vertices, triangles, options));
    std::vector<Point> points;
    for (const auto& [x, y, z] : vertices) points.push_back({float(x), float(y), float(z)});
    return Shape::points(points);
  }
};

template <class Vector>
Shape triangle(const Vector& a, const Vector& b, const Vector& c, const EncodeOptions& options) {
  return prepared(Shape::encode({vertex(a), vertex(b), vertex(c)}, {{0, 1, 2}}, options));
}

/// A mesh that encloses the ellipsoid, and is at most 0.11 % larger.
inline Shape ellipsoid(const Vertex& radii, const EncodeOptions& options) {
  constexpr std::size_t rows = 48, columns = 2 * rows;
  const double step = double(EIGEN_PI) / rows;
  // Each edge of a facet sags by at most the cosine of half its arc.
  const double growth = 1 / std::pow(std::cos(step / 2), 2);
  Polygons mesh;
  for (std::size_t row = 0; row <= rows; ++row) {
    const double width = row % rows ? growth * std::sin(step * double(row)) : 0;
    for (std::size_t column = 0; column < columns; ++column) {
      mesh.vertices.push_back({radii[0] * width * std::cos(step * double(column)),
                               radii[1] * width * std::sin(step * double(column)),
                               radii[2] * growth * std::cos(step * double(row))});
      const std::size_t here = row * columns + column,
                        next = row * columns + (column + 1) % columns;
      if (row < rows) mesh.add({here, here + columns, next + columns, next});
    }
  }
  return mesh.shape(options);
}

/// An octree's occupied leaves, each given as x, y, z and side. Merged leaves are split again.
template <class Boxes>
Shape leaves(const Boxes& boxes) {
  constexpr double most_voxels = 1 << 24;
  double side = boxes.empty() ? 1 : boxes[0][3], count = 0;
  for (const auto& box : boxes) side = std::min<double>(side, box[3]);
  for (const auto& box : boxes) count += std::pow(std::round(box[3] / side), 3);
  if (count > most_voxels) refuse("the octree's occupied leaves make more than 2^24 voxels");
  std::vector<Point> centres;
  for (const auto& box : boxes) {
    const int n = int(std::lround(box[3] / side));
    const auto at = [&](int axis, int i) { return float(box[axis] + (i - (n - 1) / 2.0) * side); };
    for (int i = 0; i < n * n * n; ++i)
      centres.push_back({at(0, i % n), at(1, i / n % n), at(2, i / n / n)});
  }
  return Shape::voxels(centres, side);
}

}  // namespace detail

}  // namespace fcp

#endif  // FCP_ADAPTERS_HPP
