// Times each feature through C++, and each query through C too, on the files that run.py writes.
#include <chrono>
#include <cstdio>
#include <fcp.hpp>
#include <filesystem>
#include <fstream>
#include <optional>

namespace {

using Name = const std::string&;
constexpr double kPatience = 0.15;

template <class T>
std::vector<T> read(const char* path) {
  std::vector<T> values(std::filesystem::file_size(path) / sizeof(T));
  std::ifstream(path).read(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
  return values;
}

const auto points = read<fcp::Point>("points");
const auto mixed = read<fcp::Pose>("mixed"), apart = read<fcp::Pose>("apart"),
           overlapping = read<fcp::Pose>("overlapping"), scattered = read<fcp::Pose>("scattered");
const auto states = read<std::array<double, 3>>("states");
fcp::Answers out(points.size());
fcp::QueryOptions alone, estimate;

// Calls ask(0), ask(1) and so on until patience runs out. Each call answers `size` queries.
template <class Ask>
void each(const char* interface, Name name, size_t calls, const Ask& ask, size_t size = 1) {
  const auto start = std::chrono::steady_clock::now();
  const auto spent = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  size_t call = 0;
  // The clock is read only at powers of two, since it costs more than some queries.
  while (call < calls && (call < 16 || call & (call - 1) || spent() < kPatience)) ask(call++);
  std::printf("%s\t%s\t%g\n", interface, name.c_str(), spent() / call / size);
}

template <class Work>
void once(Name name, const Work& work) {
  each("C++", name, 1, [&](size_t) { work(); });
}

// Calls ask(first, count) with batches of each size.
template <class Ask>
void batches(const char* interface, Name name, size_t total, const Ask& ask) {
  for (const size_t size : {size_t{1}, size_t{100}, total}) {
    const auto batch = [&](size_t call) { ask(call * size, size); };
    each(interface, name + ", " + std::to_string(size), total / size, batch, size);
  }
}

template <class T>
std::vector<T> slice(const std::vector<T>& all, size_t first, size_t count) {
  return {all.begin() + first, all.begin() + first + count};
}

void queries_in_c(Name kind, const fcp_shape* shape) {
  std::vector<fcp::Distance> gaps(apart.size());
  std::vector<fcp::SignedDistance> feet(100000);
  batches("C", kind + "contains", points.size(), [&](size_t at, size_t count) {
    fcp::check(fcp_contains(shape, points[at].data(), count, &alone, &out[at]));
  });
  batches("C", kind + "collide", mixed.size(), [&](size_t at, size_t count) {
    fcp::check(fcp_collide(shape, shape, &mixed[at], count, &alone, &out[at]));
  });
  batches("C", kind + "distance", apart.size(), [&](size_t at, size_t count) {
    fcp::check(fcp_distance(shape, shape, &apart[at], count, &alone, &gaps[at]));
  });
  batches("C", kind + "signed distance", feet.size(), [&](size_t at, size_t count) {
    fcp::check(fcp_signed_distance(shape, points[at].data(), count, &alone, &feet[at]));
  });
  each("C", kind + "depth", overlapping.size(), [&](size_t at) {
    fcp::check(fcp_distance(shape, shape, &overlapping[at], 1, &alone, &gaps[at]));
  });
  each("C", kind + "4 contacts", overlapping.size(), [&](size_t at) {
    fcp::Contact contacts[4];
    size_t found;
    fcp::check(fcp_contacts(shape, shape, &overlapping[at], &alone, 4, contacts, &found));
  });
  each("C", kind + "sweep", apart.size() / 2, [&](size_t at) {
    fcp::Sweep sweep;
    fcp::check(fcp_sweep(shape, shape, &apart[2 * at], &apart[2 * at + 1], &alone, &sweep));
  });
}

void queries(Name kind, const fcp::Shape& shape) {
  once(kind + "prepare", [&] { shape.prepare(); });
  queries_in_c(kind, shape.get());
  batches("C++", kind + "contains", points.size(), [&](size_t at, size_t count) {
    shape.contains(points[at].data(), count, &out[at], alone);
  });
  batches("C++", kind + "collide", mixed.size(), [&](size_t at, size_t count) {
    shape.collide(shape, &mixed[at], count, &out[at], alone);
  });
  batches("C++", kind + "distance", apart.size(), [&](size_t at, size_t count) {
    shape.distance(shape, slice(apart, at, count), fcp::no_cutoff, alone);
  });
  batches("C++", kind + "signed distance", 100000,
          [&](size_t at, size_t count) { shape.signed_distance(slice(points, at, count), alone); });
  each("C++", kind + "depth", overlapping.size(),
       [&](size_t at) { shape.distance(shape, overlapping[at]); });
  each("C++", kind + "4 contacts", overlapping.size(),
       [&](size_t at) { shape.contacts(shape, overlapping[at], 4); });
  each("C++", kind + "sweep", apart.size() / 2,
       [&](size_t at) { shape.sweep(shape, apart[2 * at], apart[2 * at + 1]); });
}

void scenes(const fcp::Shape& shape, const fcp::Robot& robot, size_t size) {
  const std::string name = std::to_string(size) + " bodies: ";
  fcp::Scene scene;
  std::vector<fcp::Body> bodies;
  const auto fill = [&](size_t) {
    for (size_t at = 0; at < size; ++at) bodies.push_back(scene.add(shape, scattered[at]));
  };
  each("C++", name + "add", 1, fill, size);
  each("C++", name + "move", size, [&](size_t at) { scene.set_pose(bodies[at], scattered[at]); });
  once(name + "all pairs", [&] { scene.pairs(); });
  once(name + "closest pair", [&] { scene.closest(); });
  each("C++", name + "guest", apart.size(), [&](size_t at) {
    const fcp::Guest guest{shape.get(), apart[at], 0};
    fcp::Guests(&guest, 1, &scene).collide();
  });
  batches("C", name + "state", states.size(), [&](size_t at, size_t count) {
    fcp::check(
        fcp_robot_collide(robot.get(), scene.get(), states[at].data(), 3, count, &alone, &out[at]));
  });
  batches("C++", name + "state", states.size(), [&](size_t at, size_t count) {
    robot.collide_batch(scene, {states[at].data(), 3 * count}, count, alone);
  });
  each("C++", name + "clearance", states.size(),
       [&](size_t at) { robot.closest(scene, states[at]); });
  each("C++", name + "edge", states.size() / 2,
       [&](size_t at) { robot.sweep(scene, states[2 * at], states[2 * at + 1]); });
}

}  // namespace

int main(int, char** arguments) {
  alone.threads = estimate.threads = 1;
  estimate.mode = FCP_MODE_ESTIMATE;
  const fcp::Mesh mesh = fcp::Mesh::load("mesh.ply");
  std::optional<fcp::Shape> shape, exact;
  once("encode", [&] { shape = fcp::Shape::encode(mesh.view()); });
  const auto bytes = shape->to_bytes();
  once("load", [&] { fcp::Shape::from_bytes(bytes.data(), bytes.size()); });
  once("hull", [&] { shape->hull(); });
  once("bounds", [&] { shape->oriented_box(), shape->minimum_sphere(); });
  once("inertia", [&] { shape->inertia_for_mass(1); });
  queries("", *shape);
  const std::vector<double> doubles(points[0].data(), points[0].data() + 3 * points.size());
  batches("C", "contains doubles", points.size(), [&](size_t at, size_t count) {
    fcp::check(fcp_contains_doubles(shape->get(), &doubles[3 * at], count, &alone, &out[at]));
  });
  batches("C++", "poly", points.size(), [&](size_t at, size_t count) {
    shape->contains_poly(points[at].data(), count, &out[at], estimate);
  });
  batches("C++", "strided", mixed.size(), [&](size_t at, size_t count) {
    shape->collide_strided(*shape, &mixed[at], count, {2, 2}, &out[at], estimate);
  });
  once("64 spheres", [&] { shape->enclosing_spheres(64); });
  once("decode", [&] { fcp::to_mesh(*shape); });
  once("keep the source", [&] { exact = shape->with_source(mesh.view()); });
  queries("exact ", *exact);
  once("set of 100000 points", [frame = slice(points, 0, 100000)] { fcp::Shape::points(frame); });

  std::optional<fcp::Tokens> tokens;
  fcp::TokenOptions coarse;
  coarse.resolution = 256;
  once("tokens: encode", [&] { tokens = fcp::Tokens::encode(mesh.view(), coarse); });
  once("tokens: decode", [&] { tokens->decode(); });
  once("tokens: merge", [&] { tokens->merged(*tokens); });
  once("tokens: drop hidden", [&] { tokens->without_hidden(); });

  const fcp::Robot robot = fcp::Robot::load(arguments[1]);
  batches("C++", "self-filter", points.size(), [&](size_t at, size_t count) {
    robot.contains(states[0], slice(points, at, count), alone);
  });
  // A first scene builds what the later ones share.
  fcp::Scene().add(*shape, scattered[0]);
  for (const size_t size : {1, 100, 10000}) scenes(*shape, robot, size);
}
