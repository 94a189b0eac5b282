// Refusals of a client's request.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "protocol/session/messages.h"

namespace myriad {

// Empty on success.
using MaybeRefused = std::optional<protocol::Refused>;

inline protocol::Refused permanent_refusal(std::string reason) { return {.reason = std::move(reason)}; }
// The client may try again later.
inline protocol::Refused temporary_refusal(std::string reason) { return {.reason = std::move(reason), .retry = true}; }

}  // namespace myriad
