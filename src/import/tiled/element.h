// A Tiled file as one tree, whichever syntax it was saved in. Tags and attributes have their XML names; `property`
// elements sit directly under their owner, and a layer holds what its `data` element did.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/refusal.h"

namespace myriad::tiled {

struct Element {
  std::string tag;
  std::shared_ptr<const std::string> file;
  size_t line = 0;
  std::vector<std::pair<std::string, std::string>> attributes;
  std::vector<Element> children;
  std::vector<uint32_t> cells;  // Tile ids that were listed one by one; encoded ones are in the attribute "data".
  size_t data_line = 0;         // Where that attribute starts, when it can span lines.

  const std::string* find(std::string_view name) const;
  std::string_view text(std::string_view name) const;
  const Element* child(std::string_view child_tag) const;
  // These refuse a value that is malformed or out of range, or missing with no fallback.
  int64_t whole(std::string_view name, int64_t least, int64_t most, std::optional<int64_t> fallback = {}) const;
  double coordinate(std::string_view name, double fallback = 0) const;

  Refusal refusal(std::string_view cause) const;
};

// Counts something against its limit.
class Allowance {
 public:
  Allowance(int64_t most, std::string_view what) : most_(most), what_(what) {}
  void spend(int64_t amount, const Element& spender);

 private:
  int64_t most_;
  std::string_view what_;
  int64_t spent_ = 0;
};

// Empty unless it is a number within the limit for coordinates.
std::optional<double> coordinate_in(std::string_view text);

// `text` has been through plain_text. The root of a JSON file takes its tag from its "type", or else `expected_tag`.
Element parse_document(std::string_view text, const std::string& file, std::string_view expected_tag,
                       Allowance& values);
Element parse_xml(std::string_view text, Element root, Allowance& values);
Element parse_json(std::string_view text, Element root, Allowance& values);

}  // namespace myriad::tiled
