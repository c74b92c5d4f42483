#include <cstdio>

#include "sections.hpp"

int main(int count, char** arguments) try {
  if (count < 3) {
    std::fputs(
        "usage: scripts/bench-planning CORPUS [all|states|plans|scenes] [every Nth "
        "problem]\n",
        stderr);
    return 2;
  }
  const Path unpacked = arguments[1], corpus = arguments[2];
  const std::string section = count > 3 ? arguments[3] : "all";
  const size_t step = count > 4 ? std::max(1, std::stoi(arguments[4])) : 1;
  const auto problems = read_problems(unpacked, panda(corpus, false), step);
  std::printf("FCP %s, %s; %zu problems\n", fcp::version(), fcp::instruction_set(),
              problems.size());
  if (section == "all" || section == "states") time_states(corpus, problems);
  if (section == "all" || section == "plans") time_plans(corpus, problems);
  if (section == "all" || section == "scenes") time_scenes(corpus);
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
