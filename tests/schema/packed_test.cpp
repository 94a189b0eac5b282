#include "schema/packed.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace myriad {
namespace {

struct Shipment {
  struct Crate {
    Id id = Id::none;
    Point at;
    int16_t weight = 0;

    static void describe(Describe<Crate>& crate) {
      crate.field("id", &Crate::id);
      crate.field("at", &Crate::at);
      crate.field("weight", &Crate::weight);
    }
  };

  std::string label;
  std::vector<Crate> crates;
  Optional<Crate> spare;
  uint64_t serial = 0;

  static void describe(Describe<Shipment>& shipment) {
    shipment.field("label", &Shipment::label);
    shipment.field("crates", &Shipment::crates);
    shipment.field("spare", &Shipment::spare);
    shipment.field("serial", &Shipment::serial).since(2);
  }
};

template <class T>
std::string packed_bytes(const T& value, const Packing& packing = {}) {
  BitWriter out;
  write_packed(out, field_type_of<T>(), &value, packing);
  return out.take();
}

template <class T>
bool unpacks_into(T& value, std::string_view bytes, const Packing& packing = {}) {
  BitReader in(bytes);
  read_packed(in, field_type_of<T>(), &value, packing);
  return in.finish();
}

TEST(Packed, LongTextsAndListsComeBackWhole) {
  const Shipment::Crate crate = {Id{UINT64_MAX}, {-3, 70'000}, -9};
  const Shipment sent = {std::string(1000, 'x'), std::vector(1000, crate), crate, UINT64_MAX};
  Shipment received;
  ASSERT_TRUE(unpacks_into(received, packed_bytes(sent)));
  EXPECT_TRUE(same_value(type_of<Shipment>(), &sent, &received));
}

TEST(Packed, AnEarlierVersionLacksTheFieldsAddedSince) {
  const std::string bytes = packed_bytes(Shipment{.label = "tea", .serial = 7}, {.version = 1});
  Shipment received;
  ASSERT_TRUE(unpacks_into(received, bytes, {.version = 1}));
  EXPECT_EQ(received.label, "tea");
  EXPECT_EQ(received.serial, 0U);
  EXPECT_FALSE(received.spare);
  EXPECT_FALSE(unpacks_into(received, bytes));
}

TEST(Packed, WhatDoesNotFitItsTypeIsRefused) {
  uint8_t small = 0;
  EXPECT_FALSE(unpacks_into(small, packed_bytes(uint64_t{256})));
  Bounded<uint8_t, 2> pair;
  EXPECT_FALSE(unpacks_into(pair, packed_bytes(std::vector<uint8_t>{1, 2, 3})));
}

TEST(Packed, AForgedCountReservesNothing) {
  BitWriter out;
  out.number(50'000);
  std::vector<Shipment> shipments;
  EXPECT_FALSE(unpacks_into(shipments, out.take() + std::string(10'000, '\0')));
  EXPECT_LT(shipments.capacity(), 10U);
}

}  // namespace
}  // namespace myriad
