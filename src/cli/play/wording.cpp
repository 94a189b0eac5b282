#include "cli/play/wording.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numbers>

namespace myriad::cli {
namespace {

long degrees_of(double across, double ahead) { return std::lround(std::atan2(across, ahead) * 180 / std::numbers::pi); }

}  // namespace

std::string spaced(std::string_view name) {
  std::string words(name);
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string plural(std::string_view noun) {
  std::string word(noun);
  if (word.ends_with('s')) return word;
  if (word.ends_with("man")) return word.replace(word.size() - 2, 1, "e");
  if (word.ends_with("ry")) return word.replace(word.size() - 1, 1, "ies");
  return word + "s";
}

std::string count_of(size_t count, std::string_view noun) {
  return fmt::format("{} {}", count, spaced(count == 1 ? std::string(noun) : plural(noun)));
}

std::string joined(Strings phrases, size_t most, std::string_view separator) {
  std::erase(phrases, "");
  if (const size_t count = phrases.size(); count > most) {
    phrases.resize(most);
    phrases.push_back(fmt::format("and {} more", count - most));
  }
  return fmt::format("{}", fmt::join(phrases, separator));
}

std::string sentence(std::string text) {
  if (text.empty()) return text;
  text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text.ends_with('.') || text.ends_with('?') || text.ends_with('!') ? text : text + ".";
}

double length_of(const SceneVector& offset) { return std::hypot(offset.x, offset.y, offset.z); }

std::string map_bearing(const SceneVector& offset) {
  constexpr std::array<std::string_view, 8> compass = {"north", "north-east", "east", "south-east",
                                                       "south", "south-west", "west", "north-west"};
  const auto far = static_cast<size_t>(std::lround(length_of(offset)));
  if (far == 0) return "here";
  return fmt::format("{} {}", count_of(far, "tile"), compass[(degrees_of(offset.x, -offset.y) + 382) / 45 % 8]);
}

std::string space_distance(double length) {
  constexpr double metres_in_au = 149'597'870'700.0;
  if (length < 1000) return count_of(static_cast<size_t>(std::lround(length)), "metre");
  if (length < 1e9) return fmt::format("{:.{}f} kilometres", length / 1000, length < 1e4 ? 1 : 0);
  return fmt::format("{:.2f} AU", length / metres_in_au);
}

std::string space_bearing(const SceneVector& offset, const Scene::Cockpit& cockpit) {
  const auto along = [&](size_t axis) {
    return offset.x * cockpit.axes[axis].x + offset.y * cockpit.axes[axis].y + offset.z * cockpit.axes[axis].z;
  };
  const auto turn = [](long degrees, std::string_view positive, std::string_view negative) {
    return std::abs(degrees) < 3 ? "" : fmt::format("{} {}", std::abs(degrees), degrees > 0 ? positive : negative);
  };
  const std::string turns = joined({turn(degrees_of(along(1), along(0)), "left", "right"),
                                    turn(degrees_of(along(2), std::hypot(along(0), along(1))), "up", "down")});
  return turns.empty() ? "dead ahead" : turns;
}

std::string map_place(const SceneVector& at) {
  return fmt::format("{:.7g},{:.7g}", std::round(at.x * 2) / 2, std::round(at.y * 2) / 2);
}

}  // namespace myriad::cli
