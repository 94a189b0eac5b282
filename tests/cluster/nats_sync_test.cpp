#include "cluster/transport/nats_sync.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

namespace myriad::cluster::nats {
namespace {

using nlohmann::json;

TEST(NatsStream, IsNotUsedWhileAnotherProcessIsStillCreatingIt) {
  EXPECT_TRUE(is_created(json::parse(R"({"config": {}, "created": "2027-01-04T09:46:56.601Z"})")));
  EXPECT_FALSE(is_created(json::parse(R"({"config": {}, "created": "0001-01-01T00:00:00Z"})")));
  EXPECT_FALSE(is_created(json::parse(R"({"error": {"err_code": 10059}})")));
  EXPECT_FALSE(is_created(json::object()));
}

}  // namespace
}  // namespace myriad::cluster::nats
