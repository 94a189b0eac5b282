#include "protocol/attributes.h"

#include <gtest/gtest.h>

#include <bit>
#include <nlohmann/json.hpp>

#include "client/capi/entity_layout.h"
#include "client/view/entity_view.h"
#include "schema/json.h"

namespace myriad::testing {
namespace {

// Each attribute's value is one more than its number in docs/authors/wire.md.
protocol::AttributeSource numbered_source() {
  Head head;
  head.owner = 8;
  const Look look = {.kind = "7",
                     .activity = "2",
                     .radius = 9,
                     .health = 1,
                     .most_health = 10,
                     .variant = 5,
                     .progress = 4,
                     .banner = 11,
                     .details = {12, 13, 14, 15, 16, 17}};
  return {head, look};
}

uint32_t name_as_number(std::string_view name, uint32_t /*previous*/) {
  return static_cast<uint32_t>(std::stoi(std::string(name)));
}

protocol::Attributes numbered_attributes() {
  protocol::Attributes attributes;
  protocol::pack_attributes(attributes, numbered_source(), true, name_as_number);
  attributes.idle = 3;
  attributes.veiled = 6;
  return attributes;
}

TEST(Attributes, TravelInTheDocumentedOrder) {
  const auto words = std::bit_cast<protocol::AttributeWords>(numbered_attributes());
  EXPECT_EQ(std::vector(words.begin(), words.end()),
            (std::vector{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17}));
}

TEST(Attributes, OnlyTheOwnerIsShownActivityIdlenessAndDetails) {
  protocol::AttributeSource source = numbered_source();
  source.idle = true;
  protocol::Attributes owners;
  protocol::Attributes strangers;
  protocol::pack_attributes(owners, source, true, name_as_number);
  protocol::pack_attributes(strangers, source, false, name_as_number);
  EXPECT_EQ(owners.idle, 1);
  owners.activity = 0;
  owners.idle = 0;
  owners.details = {};
  EXPECT_EQ(strangers, owners);
}

TEST(EntityLayout, LocatesEveryWordOfAnEntity) {
  const EntityView entity = {numbered_attributes(), 18, Id{19}, Id{20}, {21, 22}};
  const Json layout = Json::parse(entity_layout_json())["entity"];
  ASSERT_EQ(layout["bytes"], sizeof entity);
  Json read;
  size_t bytes = 0;
  for (const auto& [name, field] : layout["fields"].items()) {
    int32_t first_word = 0;
    std::memcpy(&first_word, reinterpret_cast<const char*>(&entity) + field["offset"].get<size_t>(), 4);
    read[name] = first_word;
    bytes += field["bytes"].get<size_t>();
  }
  EXPECT_EQ(bytes, sizeof entity);
  EXPECT_EQ(read, Json::parse(R"({"health":1, "activity":2, "idle":3, "progress":4, "variant":5, "veiled":6, "kind":7,
      "owner":8, "radius":9, "most_health":10, "banner":11, "details":12, "flags":18, "id":19, "target":20, "x":21,
      "y":22})"));
}

}  // namespace
}  // namespace myriad::testing
