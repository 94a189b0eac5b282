// The digest of the balance file that a gateway last loaded into the world.
#pragma once

#include "cluster/log/durable_log.h"

namespace myriad::cluster {

inline constexpr uint32_t balance_digest_format_version = 1;

// Empty if none was loaded. Throws CorruptData, or a Refusal if it is of a later format.
std::string read_balance_digest(DurableLog& durable_log);
// An empty one is not written.
void write_balance_digest(DurableLog& durable_log, const std::string& digest);

}  // namespace myriad::cluster
