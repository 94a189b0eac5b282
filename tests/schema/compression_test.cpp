#include "schema/compression.h"

#include <gtest/gtest.h>

#include <vector>

#include "myriad/fixed/random.h"

namespace myriad {
namespace {

struct Item {
  BitContext context = 0;
  uint64_t value = 0;
  int width = 0;
};

// Topics from constant to wholly random.
std::vector<Item> items(Random& random, uint32_t count) {
  std::vector<Item> made;
  for (uint32_t nth = 0; nth < count; ++nth) {
    const uint32_t context = random.below(8);
    made.push_back({context, random.chance(context, 7) ? random.below(1U << (4 * context)) : 0,
                    static_cast<int>(4 * context) + 1});
  }
  return made;
}

BitWriter marked(const std::vector<Item>& all) {
  BitWriter plain = BitWriter::marking();
  for (const Item& item : all) {
    plain.about(item.context);
    plain.bits(item.value, item.width);
  }
  return plain;
}

TEST(Compression, EveryMessageComesBackAndEndsOnItsLastBit) {
  Random random(1);
  BitModel sender;
  BitModel receiver;
  for (int message = 0; message < 2000; ++message) {
    const std::vector<Item> sent = items(random, random.below(40));
    const int before = static_cast<int>(random.below(9));
    const int after = static_cast<int>(random.below(3)) * 15;
    const uint64_t trailer = random.below(1U << after);
    BitWriter out;
    out.bits(0, before);
    compress(out, sender, marked(sent));
    out.bits(trailer, after);

    const std::string bytes = out.take();
    BitReader in(bytes);
    in.bits(before);
    Decompressor decompressor(in, receiver);
    for (const Item& item : sent) {
      decompressor.plain().about(item.context);
      ASSERT_EQ(decompressor.plain().bits(item.width), item.value) << "message " << message;
    }
    decompressor.finish();
    ASSERT_EQ(in.bits(after), trailer);
    ASSERT_TRUE(in.finish()) << in.error();
  }
}

TEST(Compression, WhatRepeatsCostsLittleAndNoiseCostsLittleMore) {
  Random random(2);
  std::vector<Item> noise(1000);
  for (Item& item : noise) item = {1, random.below(1U << 20U), 20};
  const auto bits_for = [](const std::vector<Item>& all) {
    BitModel model;
    BitWriter out;
    compress(out, model, marked(all));
    return out.size_bits();
  };
  EXPECT_LT(bits_for(std::vector<Item>(1000, {1, 0x5A5A5, 20})), 300U);
  EXPECT_LE(bits_for(noise), 20'600U);
}

TEST(Compression, AReaderOfAnyBytesComesToAnEnd) {
  for (const char fill : {'\0', '\xFF', '\x5A'}) {
    const std::string bytes(16, fill);
    BitReader in(bytes);
    BitModel model;
    Decompressor decompressor(in, model);
    size_t read = 0;
    for (; decompressor.plain().ok(); ++read) {
      ASSERT_LT(read, 4096U * 8 * bytes.size());
      decompressor.plain().flag_about(1);
    }
    decompressor.finish();
    EXPECT_EQ(in.error(), "it is cut short");
  }
}

}  // namespace
}  // namespace myriad
