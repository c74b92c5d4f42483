// Reading the cells that matter to one query out of a live octree.
//
// Sensors update MoveIt's octree in place and tell no observer, and the tree has no version. So
// nothing read from it outlasts a query.
#pragma once

#include "solid.hpp"

namespace fcp_moveit {

/// A solid's box, placed in an octree's frame, and the clearance that it keeps.
class Probe {
 public:
  Probe(const Solid& solid, const Eigen::Isometry3d& pose, double clearance);

  /// Whether a cube may come within the clearance and `reach`.
  bool is_near(const Eigen::Vector3d& middle, double half_side, double reach) const;
  /// The octants about a point, as bits, that may come within the clearance and `reach`.
  unsigned octants_near(const Eigen::Vector3d& middle, double reach) const;
  /// At most the distance to a cube, less the clearance.
  double gap(const Eigen::Vector3d& middle, double half_side) const;
  const Eigen::Vector3d& centre() const { return centre_; }
  double size() const { return extent_.maxCoeff(); }

 private:
  double upright_gap_squared(const Eigen::Vector3d& middle, double half_side) const;
  double turned_gap_squared(const Eigen::Vector3d& middle, double half_side) const;

  Eigen::Vector3d centre_, half_size_;
  /// From the octree's axes to the box's.
  Eigen::Matrix3d into_box_;
  /// Half the size of the box along the octree's axes, and of a cube of side 2 along the box's.
  Eigen::Vector3d extent_, spread_;
  double clearance_;
};

/// Occupied cells of one size, in the octree's frame once moved by `offset`.
struct Cells {
  SolidPtr solid;
  Eigen::Translation3d offset;
};

std::vector<Cells> all_cells(const octomap::OcTree& tree);
/// Every cell within `reach` of a probe, and some others.
std::vector<Cells> cells_near(const octomap::OcTree& tree, const std::vector<Probe>& probes,
                              double reach);
/// One cell that is about the nearest to any probe, unless none is within `reach`.
std::vector<Cells> nearest_cell(const octomap::OcTree& tree, const std::vector<Probe>& probes,
                                double reach);

}  // namespace fcp_moveit
