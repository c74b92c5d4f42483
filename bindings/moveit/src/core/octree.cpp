#include "octree.hpp"

#include <octomap/OcTree.h>

namespace fcp_moveit {

using Eigen::Vector3d;

Probe::Probe(const Solid& solid, const Eigen::Isometry3d& pose, double clearance)
    : centre_(pose * solid.box_pose.translation()),
      half_size_(solid.half_size),
      into_box_((pose.linear() * solid.box_pose.linear()).transpose()),
      extent_(into_box_.cwiseAbs().transpose() * half_size_),
      spread_(into_box_.cwiseAbs().rowwise().sum()),
      // The library takes a rotation with this much round-off for the nearest true one.
      clearance_(clearance + 4 * FCP_POSE_ROUND_OFF * solid.radius()) {}

inline double Probe::upright_gap_squared(const Vector3d& middle, double half_side) const {
  return (((middle - centre_).cwiseAbs() - extent_).array() - half_side).max(0).square().sum();
}

inline double Probe::turned_gap_squared(const Vector3d& middle, double half_side) const {
  const Vector3d offset = into_box_ * (middle - centre_);
  return (offset.cwiseAbs() - half_size_ - half_side * spread_).cwiseMax(0).squaredNorm();
}

inline bool Probe::is_near(const Vector3d& middle, double half_side, double reach) const {
  const double limit = clearance_ + reach;
  return limit >= 0 && upright_gap_squared(middle, half_side) <= limit * limit &&
         turned_gap_squared(middle, half_side) <= limit * limit;
}

inline unsigned Probe::octants_near(const Vector3d& middle, double reach) const {
  constexpr unsigned UPPER_HALVES[] = {0xAA, 0xCC, 0xF0};
  unsigned missed = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double offset = centre_[axis] - middle[axis], extent = extent_[axis] + clearance_ + reach;
    missed |= (offset > extent) * ~UPPER_HALVES[axis] | (offset < -extent) * UPPER_HALVES[axis];
  }
  return ~missed & 0xFF;
}

inline double Probe::gap(const Vector3d& middle, double half_side) const {
  return std::sqrt(std::max(upright_gap_squared(middle, half_side),
                            turned_gap_squared(middle, half_side))) -
         clearance_;
}

namespace {

struct Leaf {
  Vector3d middle;
  unsigned depth;
};

/// Finds occupied leaves within reach of some probes, the nearer ones mostly first.
class Walk {
 public:
  enum Goal { EVERY, NEAREST };

  Walk(const octomap::OcTree& tree, const std::vector<Probe>& probes, double reach, Goal goal)
      : tree_(tree), probes_(probes), reach_(reach), goal_(goal) {}

  std::vector<Leaf> run() && {
    const octomap::OcTreeNode* root = tree_.getRoot();
    if (!root || probes_.empty()) return {};
    near_.resize(probes_.size() * (tree_.getTreeDepth() + 2));
    for (unsigned probe = 0; probe < probes_.size(); ++probe) near_[probe] = {probe, 0xFF};
    if (tree_.isNodeOccupied(root)) {
      sift(root, {Vector3d::Zero(), 0}, 0, near_.data(), near_.data() + probes_.size());
    }
    return std::move(leaves_);
  }

 private:
  /// A probe that is near a node, and the octants of the node that it may be near.
  struct Near {
    unsigned probe, octants;
  };

  /// Lists, after the probes that are near a node's parent, those that are near the node.
  void sift(const octomap::OcTreeNode* node, const Leaf& cube, unsigned octant, const Near* first,
            Near* last) {
    const double half_side = tree_.getNodeSize(cube.depth) / 2;
    const bool is_leaf = !tree_.nodeHasChildren(node);
    Near* end = last;
    unsigned wanted = 0;
    for (; first != last; ++first) {
      const Probe& probe = probes_[first->probe];
      // A cube that dwarfs the probe is all but sure to pass the closer test.
      if (!(first->octants >> octant & 1) || ((is_leaf || half_side < 2 * probe.size() + reach_) &&
                                              !probe.is_near(cube.middle, half_side, reach_))) {
        continue;
      }
      *end = {first->probe, probe.octants_near(cube.middle, reach_)};
      wanted |= end++->octants;
    }
    if (end == last) return;
    if (is_leaf) keep(cube, last, end);
    else open(node, cube, wanted, last, end);
  }

  void open(const octomap::OcTreeNode* node, const Leaf& cube, unsigned wanted, Near* first,
            Near* last) {
    // A parent holds the greatest occupancy of its children.
    unsigned occupied = 0;
    for (; wanted; wanted &= wanted - 1) {
      const auto octant = static_cast<unsigned>(__builtin_ctz(wanted));
      if (tree_.nodeChildExists(node, octant)) {
        occupied |= unsigned{tree_.isNodeOccupied(tree_.getNodeChild(node, octant))} << octant;
      }
    }
    const Vector3d towards = probes_[last[-1].probe].centre() - cube.middle;
    const unsigned nearest = (towards.x() > 0) + 2u * (towards.y() > 0) + 4u * (towards.z() > 0);
    const double step = tree_.getNodeSize(cube.depth) / 4;
    while (occupied) {
      const unsigned octant =
          occupied >> nearest & 1 ? nearest : static_cast<unsigned>(__builtin_ctz(occupied));
      occupied ^= 1u << octant;
      const auto along = [&](unsigned bit) { return octant & bit ? step : -step; };
      const Leaf part{cube.middle + Vector3d(along(1), along(2), along(4)), cube.depth + 1};
      sift(tree_.getNodeChild(node, octant), part, octant, first, last);
    }
  }

  void keep(const Leaf& leaf, const Near* first, const Near* last) {
    if (goal_ == NEAREST) {
      leaves_.clear();
      for (; first != last; ++first) {
        const double gap =
            probes_[first->probe].gap(leaf.middle, tree_.getNodeSize(leaf.depth) / 2);
        reach_ = std::min(reach_, gap - tree_.getResolution() / 2);
      }
    }
    leaves_.push_back(leaf);
  }

  const octomap::OcTree& tree_;
  const std::vector<Probe>& probes_;
  double reach_;
  Goal goal_;
  std::vector<Near> near_;
  std::vector<Leaf> leaves_;
};

std::vector<Cells> cells_of(const octomap::OcTree& tree, std::vector<Leaf> leaves) {
  std::vector<Cells> sets;
  for (auto first = leaves.begin(); first != leaves.end();) {
    const Leaf model = *first;
    const auto last = std::partition(first, leaves.end(),
                                     [&](const Leaf& leaf) { return leaf.depth == model.depth; });
    std::vector<fcp::Point> centres;
    centres.reserve(static_cast<std::size_t>(last - first));
    double rounding = 0;
    for (; first != last; ++first) {
      const Vector3d exact = first->middle - model.middle;
      const Eigen::Vector3f rounded = exact.cast<float>();
      centres.push_back({rounded.x(), rounded.y(), rounded.z()});
      rounding = std::max(rounding, (exact - rounded.cast<double>()).cwiseAbs().maxCoeff());
    }
    const double side = tree.getNodeSize(model.depth) + 2 * rounding;
    sets.push_back({voxels(centres, side), Eigen::Translation3d(model.middle)});
  }
  return sets;
}

}  // namespace

std::vector<Cells> all_cells(const octomap::OcTree& tree) {
  return cells_near(tree, {Probe(*everywhere(), Eigen::Isometry3d::Identity(), 0)}, fcp::no_cutoff);
}

std::vector<Cells> cells_near(const octomap::OcTree& tree, const std::vector<Probe>& probes,
                              double reach) {
  return cells_of(tree, Walk(tree, probes, reach, Walk::EVERY).run());
}

std::vector<Cells> nearest_cell(const octomap::OcTree& tree, const std::vector<Probe>& probes,
                                double reach) {
  return cells_of(tree, Walk(tree, probes, reach, Walk::NEAREST).run());
}

}  // namespace fcp_moveit
