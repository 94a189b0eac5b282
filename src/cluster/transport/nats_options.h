// Owners for the NATS library's handles, and its options as an operator's flags make them.
#pragma once

#include <nats/nats.h>

#include <memory>
#include <string>

#include "cluster/transport/nats_link.h"

namespace myriad::cluster::nats {

template <auto Destroy>
struct Destroyer {
  void operator()(auto* handle) const { Destroy(handle); }
};
using Options = std::unique_ptr<natsOptions, Destroyer<natsOptions_Destroy>>;
using Connection = std::unique_ptr<natsConnection, Destroyer<natsConnection_Destroy>>;
using Subscription = std::unique_ptr<natsSubscription, Destroyer<natsSubscription_Destroy>>;
using Message = std::unique_ptr<natsMsg, Destroyer<natsMsg_Destroy>>;

std::string_view bytes_of(const natsMsg* message);
// Of this thread's last call.
std::string last_error(natsStatus status);
// Throws a Refusal that names the flag.
Options options_from(const NatsOptions& given);

}  // namespace myriad::cluster::nats
