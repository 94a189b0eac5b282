#include "cli/tools/path_command.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <memory>

#include "cli/figures.h"
#include "import/map_file.h"
#include "import/scenario_file.h"
#include "myriad/nav/navigator.h"

namespace myriad::cli {
namespace {

struct PathFlags {
  std::string map;
  std::string scenarios;
  bool json = false;
};

// Empty when there is no route. A map file is finite, so the search needs no limit of its own.
std::vector<Point> solve(const Terrain& terrain, Navigator& navigator, const RouteProblem& problem) {
  if (terrain.blocked(problem.start_x, problem.start_y) || terrain.blocked(problem.goal_x, problem.goal_y)) return {};
  Route route = navigator.find({.from = tile_centre(problem.start_x, problem.start_y),
                                .to = tile_centre(problem.goal_x, problem.goal_y),
                                .size = 0,
                                .most_work = std::numeric_limits<uint32_t>::max()});
  if (route.end != RouteEnd::reached) return {};
  return std::move(route.points);
}

std::string as_json(const std::vector<Point>& points) {
  if (points.empty()) return "null";
  std::string text;
  for (const Point point : points) {
    text += fmt::format("{}[{},{}]", text.empty() ? '[' : ',', in_tiles(point.x), in_tiles(point.y));
  }
  return text + "]";
}

std::string as_text(const std::vector<Point>& points, const RouteProblem& problem) {
  const std::string ends =
      fmt::format("({}, {}) to ({}, {})", problem.start_x, problem.start_y, problem.goal_x, problem.goal_y);
  if (points.empty()) return ends + ": no route";
  double length = 0;
  for (size_t index = 1; index < points.size(); ++index) {
    const Point leg = points[index] - points[index - 1];
    length += std::hypot(in_tiles(leg.x), in_tiles(leg.y));
  }
  return fmt::format("{}: {:.2f} tiles through {} points; the file says {:.2f}", ends, length, points.size(),
                     problem.shortest);
}

int answer(const PathFlags& flags) {
  const Map map = load_map(flags.map);
  const std::vector<RouteProblem> problems = load_route_problems(flags.scenarios, map.terrain);
  Navigator navigator(map.terrain);
  if (flags.json) fmt::print("{{\"paths\":[");
  size_t found = 0;
  for (size_t row = 0; row < problems.size(); ++row) {
    const std::vector<Point> points = solve(map.terrain, navigator, problems[row]);
    if (!points.empty()) ++found;
    if (flags.json) {
      fmt::print("{}{}", row == 0 ? "" : ",", as_json(points));
    } else {
      fmt::print("{}\n", as_text(points, problems[row]));
    }
  }
  if (flags.json) {
    fmt::print("],\"found\":{}}}\n", found);
  } else {
    fmt::print("{} of {} routes found\n", found, problems.size());
  }
  return 0;
}

}  // namespace

Command path_command() {
  const auto flags = std::make_shared<PathFlags>();
  return {
      .name = "path",
      .help = "Find the routes of a Moving AI scenario file, for a point-sized unit",
      .flags = {{.name = "--map", .help = "The map file", .value = &flags->map, .required = true, .is_path = true},
                {.name = "--scen",
                 .help = "The scenario file",
                 .value = &flags->scenarios,
                 .required = true,
                 .is_path = true},
                json_flag(flags->json)},
      .run = [flags] { return answer(*flags); },
  };
}

}  // namespace myriad::cli
