// The monitor's answers, as JSON. Each throws a Refusal for a bad request, having changed nothing.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "schema/json.h"
#include "server/monitor/message_trace.h"
#include "server/monitor/region_load.h"

namespace myriad {

class Gateway;

namespace monitor {

inline constexpr size_t most_rows = 200;

// Empty if the request lacks it.
std::string text_in(const Json& request, const char* key);
Id id_in(const Json& request, const char* key);
Player player_in(const Json& request);

// On a cluster, asks the workers for the player, entity or region that the request names. True once it has arrived.
bool fetch_subject(Gateway& gateway, const Json& request);

// The first `most` regions, and totals for each worker.
Json map_of(std::span<const RegionLoad> regions, size_t most);
// Those who are connected come first. The filter is part of a name, or a whole number.
Json players(Gateway& gateway, std::string_view filter);
// Those of a `player`, with their services, or those in a `region`.
Json entities(const Simulation& world, const Json& request);
Json inspection(const Simulation& world, const MessageTrace& trace);

}  // namespace monitor
}  // namespace myriad
