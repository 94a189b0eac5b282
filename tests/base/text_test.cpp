#include "base/text.h"

#include <gtest/gtest.h>

#include "base/encoding.h"

namespace myriad {
namespace {

using namespace std::string_literals;

TEST(Encoding, EveryEncodingThatTheManualListsGivesTheSameText) {
  const std::string text = "é€\n";
  EXPECT_EQ(plain_text(text), text);
  EXPECT_EQ(plain_text("\xef\xbb\xbf" + text), text);
  EXPECT_EQ(plain_text("\xe9\x80\r\n"), text);
  EXPECT_EQ(plain_text("\xff\xfe\xe9\0\xac\x20\r\0\n\0"s), text);
  EXPECT_EQ(plain_text("\xfe\xff\0\xe9\x20\xac\0\r"s), text);
}

TEST(Encoding, Utf16KeepsCharactersBeyondSixteenBits) { EXPECT_EQ(plain_text("\xff\xfe\x3d\xd8\x00\xde"s), "😀"); }

TEST(Encoding, DamagedUtf16StillGivesValidUtf8) {
  EXPECT_EQ(plain_text("\xff\xfe\x3d\xd8x\0"s), "\ufffdx");
  EXPECT_EQ(plain_text("\xff\xfex\0y"s), "x\ufffd");
  EXPECT_EQ(plain_text("\xff\xfe"), "");
  EXPECT_EQ(plain_text(""), "");
}

TEST(Text, PrintableReplacesControlsAndStrayBytesAndNeverCutsACharacter) {
  EXPECT_EQ(printable("a\x1b\x7f\u0085é", 99), "a???é");
  EXPECT_EQ(printable("\xff\xc0\xaf-\xed\xa0\x80", 99), "?\?\?-???");
  EXPECT_EQ(printable("aé€", 5), "aé");
}

}  // namespace
}  // namespace myriad
