// The network layer's rate limit, on the server's clock.
#pragma once

#include "net/token_bucket.h"
#include "server/clock.h"

namespace myriad {

using net::TokenBucket;

}  // namespace myriad
