// Seeded damage to bytes: the same seed gives the same inputs on every machine.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace myriad::testing {

class Mutator {
 public:
  explicit Mutator(uint64_t seed) : random_(seed) {}

  size_t below(size_t count) { return static_cast<size_t>(random_() % count); }

  std::string mutant(const std::vector<std::string>& corpus) {
    std::string bytes = corpus[below(corpus.size())];
    for (size_t changes = below(2) == 0 ? 1 : 1 + below(6); changes > 0; --changes)
      change(bytes, corpus[below(corpus.size())]);
    bytes.resize(std::min(bytes.size(), most_bytes));
    return bytes;
  }

 private:
  static constexpr size_t most_bytes = size_t{256} * 1024;
  static constexpr std::array<std::string_view, 14> numbers = {"0",
                                                               "-1",
                                                               "1",
                                                               "255",
                                                               "256",
                                                               "65536",
                                                               "2147483647",
                                                               "2147483648",
                                                               "-2147483648",
                                                               "4294967295",
                                                               "18446744073709551615",
                                                               "1e308",
                                                               "nan",
                                                               "0.0000001"};
  static constexpr std::array<std::string_view, 16> words = {"\"",
                                                             "[",
                                                             "{",
                                                             "<",
                                                             "\\",
                                                             "\n",
                                                             "\r\n",
                                                             ",",
                                                             "null",
                                                             "&#0;",
                                                             "%00",
                                                             "../",
                                                             "\xEF\xBB\xBF",
                                                             "\xFF\xFF\xFF\xFF",
                                                             "\xF0\x9F",
                                                             {"\0\0\0\0", 4}};

  void change(std::string& bytes, const std::string& other) {
    const size_t at = below(bytes.size() + 1);
    const size_t length = 1 + below(below(2) == 0 ? 4 : 64);
    switch (below(10)) {
      case 0:
        bytes.erase(at, below(4) == 0 ? std::string::npos : length);
        break;
      case 1:
        bytes.insert(at, words[below(words.size())]);
        break;
      case 2:
        bytes.insert(at, other.substr(below(other.size() + 1), length));
        break;
      case 3: {
        const std::string piece = bytes.substr(at, length);
        for (size_t copies = below(8) == 0 ? 2000 : 1; copies > 0; --copies) bytes.insert(at, piece);
        break;
      }
      case 4:
      case 5:
        if (const size_t digit = bytes.find_first_of("0123456789", at); digit != std::string::npos) {
          bytes.replace(digit, bytes.find_first_not_of("0123456789", digit) - digit, numbers[below(numbers.size())]);
        }
        break;
      case 6:
        if (at < bytes.size()) bytes[at] = static_cast<char>(below(256));
        break;
      default:
        if (at < bytes.size()) bytes[at] = static_cast<char>(static_cast<unsigned char>(bytes[at]) ^ (1U << below(8)));
    }
  }

  std::mt19937_64 random_;
};

}  // namespace myriad::testing
