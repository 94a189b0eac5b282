// Asks NATS's servers whether they put each write on the disk before they acknowledge it.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cluster/transport/nats_options.h"

namespace myriad::cluster::nats {

struct SyncProblem {
  std::string cause;  // Empty if there is none.
  bool is_temporary = false;
};

// These two take an answer to STREAM.INFO.
bool is_clustered(const nlohmann::json& stream);
// Of the servers that hold the stream. A minority may be silent.
SyncProblem check_syncing(natsConnection* connection, const nlohmann::json& stream);

}  // namespace myriad::cluster::nats
