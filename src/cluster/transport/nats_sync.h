// Asks NATS's servers whether they put each write on the disk before they acknowledge it.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cluster/transport/nats_options.h"

namespace myriad::cluster::nats {

struct SyncProblem {
  std::string cause;  // Empty if there is none.
  bool is_temporary = false;
};

// These three take an answer to STREAM.INFO.

// While another process is creating a stream, NATS describes it with no creation time, and has not written its files.
bool is_created(const nlohmann::json& stream);
bool is_clustered(const nlohmann::json& stream);
// Of the servers that hold the stream. A minority may be silent.
SyncProblem check_syncing(natsConnection* connection, const nlohmann::json& stream);

}  // namespace myriad::cluster::nats
