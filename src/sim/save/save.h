// A whole world at one tick, pending messages included. Loading it gives the same future, bit for bit, on any target.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "schema/migration_report.h"
#include "sim/query/region_lookup.h"

namespace myriad {

inline constexpr uint32_t save_format_version = 2;

std::string save_world(const Survey& survey);
// The save names its game, which must be one of these. If its fields have changed since, the world is migrated, and
// `report` says how and at what loss.
Result<std::unique_ptr<Simulation>> load_world(std::span<const Game* const> games, std::string_view bytes,
                                               MigrationReport* report = nullptr);

}  // namespace myriad
