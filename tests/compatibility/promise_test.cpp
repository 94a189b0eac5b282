// Holds docs/authors/compatibility.md to what is compiled and to what is kept.
#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

#include "base/files.h"

namespace myriad::testing {
namespace {

std::string source_file(const std::string& path) { return read_file(MYRIAD_SOURCE_DIR "/" + path, 1U << 20U); }

std::set<std::string> words_in(const std::string& text, bool only_in_backticks) {
  std::set<std::string> words;
  std::string word;
  bool quoted = false;
  for (const char letter : text) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_') {
      word += letter;
      continue;
    }
    if (quoted || !only_in_backticks) words.insert(word);
    word.clear();
    quoted ^= letter == '`';
  }
  return words;
}

TEST(Promise, EveryNameThatTheManualListsIsCompiled) {
  const std::string page = source_file("docs/authors/compatibility.md");
  const size_t first = page.find("| `myriad/rules.h`");
  const std::set<std::string> listed = words_in(page.substr(first, page.find("`tests/") - first), true);
  const std::set<std::string> compiled = words_in(source_file("tests/compatibility/promised_names.cpp"), false);
  EXPECT_GT(listed.size(), 300U);
  for (const std::string& name : listed) EXPECT_TRUE(compiled.contains(name)) << name;
}

TEST(Promise, TheManualListsEveryPublicHeaderAndEverySample) {
  const std::string page = source_file("docs/authors/compatibility.md");
  for (const char* folder : {"/include/myriad", "/tests/compatibility/samples"}) {
    for (const auto& file : std::filesystem::directory_iterator(MYRIAD_SOURCE_DIR + std::string(folder)))
      EXPECT_NE(page.find(file.path().filename().string() + (file.is_directory() ? "/`" : "`")), std::string::npos)
          << file;
  }
}

}  // namespace
}  // namespace myriad::testing
