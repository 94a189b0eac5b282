#include "import/scenario_file.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <span>

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"
#include "import/map_limits.h"

namespace myriad {
namespace {

constexpr size_t most_words = 64;

RouteProblem read_row(std::string_view row, const Lines& lines, const Terrain& terrain) {
  const auto words = words_of(row, most_words);
  if (words.size() < 9 || words.size() == most_words || !number_in<int64_t>(words[0])) {
    throw lines.refusal(fmt::format(
        "found {}, expected bucket, map, width, height, start x, start y, goal x, goal y and length", excerpt(row)));
  }
  // Counted from the end, since the map's name may hold spaces.
  const auto fields = std::span(words).last(7);
  constexpr std::array names{"width", "height", "start x", "start y", "goal x", "goal y"};
  std::array<int32_t, names.size()> values{};
  for (size_t i = 0; i < names.size(); ++i) {
    const auto value = number_in<int32_t>(fields[i]);
    if (!value) throw lines.refusal(fmt::format("{} is {}, expected a whole number", names[i], excerpt(fields[i])));
    values[i] = *value;
  }
  if (values[0] != terrain.width() || values[1] != terrain.height()) {
    throw lines.refusal(fmt::format("this row is for a map of {} x {}, but the map is {} x {}", values[0], values[1],
                                    terrain.width(), terrain.height()));
  }
  for (size_t i = 2; i < names.size(); ++i) {
    if (values[i] < 0 || values[i] >= values[i % 2]) {
      throw lines.refusal(fmt::format("{} is {}, outside the map's 0 to {}", names[i], values[i], values[i % 2] - 1));
    }
  }
  const double shortest = number_in<double>(fields[6]).value_or(-1);
  if (!std::isfinite(shortest) || shortest < 0) {
    throw lines.refusal(fmt::format("the length is {}, expected a number such as 6.24", excerpt(fields[6])));
  }
  return {values[2], values[3], values[4], values[5], shortest};
}

}  // namespace

std::vector<RouteProblem> parse_route_problems(std::string bytes, std::string_view name, const Terrain& terrain) {
  const std::string text = plain_text(std::move(bytes));
  Lines lines(text, name);
  auto line = lines.next();
  if (!line) throw lines.refusal("the file is empty, expected \"version 1\" and then a route a line");
  if (const auto words = words_of(*line, 3); lower_case(words[0]) == "version") {
    if (words.size() != 2 || number_in<double>(words[1]) != 1.0) {
      throw lines.refusal(fmt::format("found {}, expected \"version 1\"", excerpt(*line)));
    }
    line = lines.next();
  }
  std::vector<RouteProblem> problems;
  for (; line; line = lines.next()) problems.push_back(read_row(*line, lines, terrain));
  return problems;
}

std::vector<RouteProblem> load_route_problems(const std::filesystem::path& path, const Terrain& terrain) {
  return parse_route_problems(read_file(path, map_limits::scenario_bytes), path.string(), terrain);
}

}  // namespace myriad
