// A whole world at one tick, pending messages included. Loading it gives the same future, bit for bit, on any target.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/survey.h"

namespace myriad {

inline constexpr uint32_t save_format_version = 1;

std::string save_world(const Survey& survey);
// The save names its game, which must be one of these. If its fields have changed since, the world is migrated and
// `changes` says how.
Result<std::unique_ptr<World>> load_world(std::span<const Game* const> games, std::string_view bytes,
                                          std::vector<std::string>* changes = nullptr);

}  // namespace myriad
