#include "base/toml_file.h"

#include <gtest/gtest.h>

#include "base/refusal.h"
#include "myriad/schema/describe.h"

namespace myriad {
namespace {

struct Sign {
  std::string text;

  static void describe(Describe<Sign>& sign) { sign.field("text", &Sign::text); }
};

std::string reading_of(const std::string& file) {
  try {
    return parse_rule_file(type_of<Sign>(), file, "a.toml").as<Sign>()->text;
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
}

TEST(RuleFile, MalformedTomlIsRefusedWithItsLine) {
  for (const std::string line : {"[=", "[\n", "[[.a]]", "[#]", "é = 1", "text = é", "[é]", "text = [}", "text = 1é"}) {
    const std::string reading = reading_of("# A sign.\n" + line);
    EXPECT_TRUE(reading.starts_with("a.toml:2: ")) << line << " gave " << reading;
  }
}

TEST(RuleFile, LettersAreNeverTakenForWhiteSpace) {
  EXPECT_EQ(reading_of("text = \"\"\"\\\n  été Жук\"\"\""), "été Жук");
}

}  // namespace
}  // namespace myriad
