// Carries values from one description of a type to another, matching fields and choices by name.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "schema/type.h"
#include "schema/values.h"

namespace myriad {

class Conversion {
 public:
  using Rename = std::function<Id(Id)>;

  // Both types must outlive it. `path` names the value in the report.
  Conversion(const Type& from, const Type& to, std::string path);

  // `result` holds its defaults on entry, and keeps those for which there is nothing to carry.
  void carry(const void* value, void* result, const Rename& rename);
  // A line for each difference, with how many of the values carried so far it altered.
  void report(std::vector<std::string>& lines) const;

 private:
  void match_fields();
  void match_choices();
  void carry_number(const void* value, void* result);
  void carry_text(const std::string& text, std::string& result);

  const Type* from_;
  const Type* to_;
  std::string path_;
  bool compatible_;
  uint32_t from_offset_ = 0;
  uint32_t to_offset_ = 0;
  std::vector<Conversion> parts_;  // A record's common fields, or a list's element.
  std::vector<int64_t> choices_;   // Negative for one that is gone.
  std::vector<std::string> differences_;
  uint64_t altered_ = 0;
};

}  // namespace myriad
