// The JSON protocol: one object a text frame, with its record's name as "type" and its fields beside that.
#pragma once

#include <string>
#include <string_view>

#include "protocol/session/messages.h"
#include "sim/query/region_lookup.h"

namespace myriad::protocol {

// On failure the body is empty and `error` says why, but the id is kept if it could be read.
struct ParsedRequest {
  Request request;
  std::string error;
};

ParsedRequest read_json_request(const Game* game, std::string_view frame);
std::string json_reply(const Reply& reply);
// Its fields alone, on one line.
std::string json_record(const Value& record);
// The answer to a look: the player's entities, and the others that they see.
std::string json_seen(const Survey& survey, Player player, uint64_t reply_to);

}  // namespace myriad::protocol
