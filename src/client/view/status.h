// The status that the page and the C library are given on each tick. docs/authors/clients.md lists its fields.
#pragma once

#include <cstdint>
#include <string>

#include "client/client.h"
#include "client/view/draw_list.h"

namespace myriad {

// Both need the client to have a replica.

// A JSON object. Fill the list first, since the status carries its names.
std::string status_json(const Client& client, const DrawList& list);
// Changes whenever the ground may have, even from one replica to the next.
uint64_t ground_revision_of(const Client& client);

}  // namespace myriad
