#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "myriad/fixed/random.h"
#include "schema/binary.h"
#include "schema/inspect.h"
#include "schema/json.h"

namespace myriad {
namespace {

enum class Colour : uint8_t { red, green, blue };

struct Part {
  int16_t weight = -3;
  bool loose = true;

  static void describe(Describe<Part>& part) {
    part.field("weight", &Part::weight).range(-100, 100);
    part.field("loose", &Part::loose);
  }
};

struct Machine {
  uint8_t wear = 0;
  int64_t balance = 0;
  uint64_t serial = 0;
  Colour colour = Colour::green;
  Id maker = Id::none;
  Point at;
  Point lean;
  std::string label;
  Bounded<Point, 3> stops;
  std::vector<Part> parts;
  Secret<uint16_t> code;

  static void describe(Describe<Machine>& machine) {
    machine.name("machine");
    machine.field("wear", &Machine::wear).range(0, 100).required();
    machine.field("balance", &Machine::balance);
    machine.field("serial", &Machine::serial).since(2);
    machine.field("colour", &Machine::colour).choices({"red", "green", "blue"});
    machine.field("maker", &Machine::maker);
    machine.field("at", &Machine::at);
    machine.field("lean", &Machine::lean).offset();
    machine.field("label", &Machine::label).at_most(8);
    machine.field("stops", &Machine::stops);
    machine.field("parts", &Machine::parts).at_most(4);
    machine.field("code", &Machine::code);
  }
};

const Type& machine_type() { return type_of<Machine>(); }

Machine random_machine(Random& random) {
  const auto wide = [&] {
    const uint64_t bits = random.next();
    return bits >> random.below(64);
  };
  const auto point = [&] {
    const int32_t span = 1 << random.below(29);
    const Point anywhere = {random.between(-span, span), random.between(-span, span)};
    return random.chance(1, 2) ? anywhere : anywhere / 128 * 128;
  };
  Machine machine = {static_cast<uint8_t>(random.below(101)),
                     unzigzag(wide()),
                     wide(),
                     static_cast<Colour>(random.below(3)),
                     Id{wide()},
                     point(),
                     point(),
                     std::string(random.below(9), 'x')};
  while (random.chance(2, 3)) machine.stops.push_back(point());
  for (uint32_t count = random.below(5); count > 0; --count)
    machine.parts.push_back({static_cast<int16_t>(random.between(-100, 100)), random.chance(1, 2)});
  machine.code = static_cast<uint16_t>(random.below(3));
  return machine;
}

std::string difference_bits(const Machine& machine, const Machine& base, Sight sight = Sight::everything) {
  BitWriter out;
  Coding coding = {.anchor = {1000, -70}, .sight = sight};
  write_value(out, machine_type(), &machine, &base, coding);
  return out.take();
}

bool patch(const std::string& bits, Machine& machine, Sight sight = Sight::everything) {
  BitReader in(bits);
  Coding coding = {.anchor = {1000, -70}, .sight = sight};
  read_value(in, machine_type(), &machine, coding);
  return in.finish();
}

std::string json_error(const char* text) {
  const Result<Json> json = parse_json(text);
  return json ? record_from_json(machine_type(), *json).error() : json.error();
}

TEST(Bits, AnythingWrittenReadsBackAtAnyAlignment) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    BitWriter out;
    Random writing(seed);
    for (int i = 0; i < 40; ++i) {
      const uint64_t value = writing.next() >> (i * 7 % 64);
      BitWriter part;
      part.bits(value, i * 13 % 65);
      part.number(value, i % 9);
      out.append(part);
    }
    const std::string bytes = out.take();
    BitReader in(bytes);
    Random reading(seed);
    for (int i = 0; i < 40; ++i) {
      const uint64_t value = reading.next() >> (i * 7 % 64);
      const int width = i * 13 % 65;
      ASSERT_EQ(in.bits(width), width == 64 ? value : value % (uint64_t{1} << width));
      ASSERT_EQ(in.number(i % 9), value);
    }
    EXPECT_TRUE(in.finish());
  }
}

TEST(Binary, ADifferenceTurnsAnyValueIntoAnyOther) {
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    const Machine wanted = random_machine(random);
    Machine held = random_machine(random);
    ASSERT_TRUE(patch(difference_bits(wanted, held), held));
    ASSERT_EQ(first_difference(machine_type(), &held, &wanted), std::nullopt);
    ASSERT_EQ(hash_value(machine_type(), &held), hash_value(machine_type(), &wanted));
    ASSERT_EQ(difference_bits(wanted, held).size(), 1U);
  }
}

TEST(Binary, EveryTruncationAndExtensionFailsTheRead) {
  Random random(2);
  for (int round = 0; round < 50; ++round) {
    const std::string bits = difference_bits(random_machine(random), {});
    for (size_t length = 0; length < bits.size(); ++length) {
      Machine machine;
      EXPECT_FALSE(patch(bits.substr(0, length), machine));
    }
    Machine machine;
    EXPECT_FALSE(patch(bits + '\0', machine));
  }
}

TEST(Binary, NoBitsGiveAValueOutsideItsBounds) {
  Random random(3);
  for (int round = 0; round < 20'000; ++round) {
    std::string noise(random.below(24), '\0');
    for (char& byte : noise) byte = static_cast<char>(random.next());
    Machine machine;
    patch(noise, machine);
    ASSERT_EQ(first_fault(machine_type(), &machine), std::nullopt);
  }
}

TEST(Secrets, AreLeftOutOfPublicBitsHashesAndJson) {
  const Machine plain = {.wear = 5};
  const Machine coded = {.wear = 5, .code = uint16_t{1234}};
  EXPECT_EQ(difference_bits(plain, {}, Sight::public_only), difference_bits(coded, {}, Sight::public_only));
  EXPECT_EQ(hash_value(machine_type(), &plain, Sight::public_only),
            hash_value(machine_type(), &coded, Sight::public_only));
  EXPECT_NE(hash_value(machine_type(), &plain), hash_value(machine_type(), &coded));
  EXPECT_FALSE(json_of(machine_type(), &coded, Sight::public_only).contains("code"));
  EXPECT_EQ(json_text(json_of(machine_type(), &coded, Sight::secrets_only)), R"({"code":1234})");
}

TEST(Hash, NoticesAChangeToAnyFieldAndIgnoresUnusedStorage) {
  Random random(4);
  const Machine base = {.label = "a", .parts = {{}}};
  for (const Field& field : machine_type().fields) {
    Machine changed = base;
    while (same_value(machine_type(), &changed, &base)) {
      const Machine donor = random_machine(random);
      assign_value(field.type, field.in(&changed), field.in(&donor));
    }
    EXPECT_NE(hash_value(machine_type(), &changed), hash_value(machine_type(), &base)) << field.name;
    EXPECT_TRUE(first_difference(machine_type(), &changed, &base).value_or("").starts_with(field.name));
  }
  Machine emptied = base;
  emptied.stops.push_back({7, 7});
  emptied.stops.clear();
  EXPECT_EQ(hash_value(machine_type(), &emptied), hash_value(machine_type(), &base));
}

TEST(JsonForm, AnyValueReadsBackExactly) {
  Random random(5);
  for (int round = 0; round < 300; ++round) {
    const Machine machine = random_machine(random);
    const Result<Value> read =
        record_from_json(machine_type(), *parse_json(json_text(json_of(machine_type(), &machine))));
    ASSERT_TRUE(read) << read.error();
    ASSERT_EQ(first_difference(machine_type(), read->data(), &machine), std::nullopt);
  }
  EXPECT_EQ(json_text(json_of(tile_centre(40, 52))), "[40500,52500]");
}

TEST(JsonForm, AnErrorNamesTheFieldAndTheCause) {
  EXPECT_EQ(json_error(R"({"wear":101})"), "wear: found 101, expected a whole number from 0 to 100");
  EXPECT_EQ(json_error(R"({"wear":1.5})"), "wear: found 1.5, expected a whole number from 0 to 100");
  EXPECT_EQ(json_error("{}"), "wear: missing");
  EXPECT_EQ(json_error(R"({"colour":"pink"})"), R"(colour: found "pink", expected one of red, green, blue)");
  EXPECT_EQ(json_error(R"({"maker":12})"), "maker: found 12, expected an id: digits in a string");
  EXPECT_EQ(json_error(R"({"parts":[{},{"loose":0}]})"), "parts[1].loose: found 0, expected true or false");
  EXPECT_EQ(json_error(R"({"parts":[{},{},{},{},{}]})"), "parts: has 5 items, over the limit of 4");
  EXPECT_TRUE(json_error(R"({"ware":1})").starts_with("ware: no such field; there are wear, balance"));
  EXPECT_TRUE(json_error(R"({"at":[18446744073709551615,0]})").starts_with("at: found"));
  EXPECT_EQ(json_error("[[[[[[[[[[[[[[[[[["), "nested more than 16 deep");
  EXPECT_EQ(json_error("{\"wear\":"), "not valid JSON, at byte 9");
}

TEST(Inspect, NamesAFieldOutsideItsRange) {
  const Machine machine = {.parts = {{}, {.weight = 101}}};
  EXPECT_EQ(first_fault(machine_type(), &machine), "parts[1].weight is 101, outside -100 to 100");
}

}  // namespace
}  // namespace myriad
