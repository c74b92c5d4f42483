// The benchmark's parts. Each prints one table.
#pragma once

#include <ctime>

#include "world.hpp"

// One state a call, self and world together.
void time_states(const Path& corpus, const std::vector<Problem>& problems);
// RRTConnect on every problem.
void time_plans(const Path& corpus, const std::vector<Problem>& problems);
// Changes and queries in scenes of many bodies.
void time_scenes(const Path& corpus);

// The calling thread's processor time, which other programs disturb least.
template <class Work>
double seconds_for(const Work& work) {
  const auto now = [] {
    timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
  };
  const double start = now();
  work();
  return now() - start;
}
