// Carries values from one description of a type to another. Fields and choices are matched by their names, present
// or former, and then the author's converters run. Whatever does not arrive is counted.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "myriad/detail/type.h"
#include "myriad/schema/state.h"
#include "schema/migration_report.h"

namespace myriad {

// For each of `now`, which is a name and then its former ones, its place among `stored`. A former name counts only
// where the present one was not stored, or has itself been renamed.
std::vector<std::optional<size_t>> match_names(std::span<const std::string> stored,
                                               std::span<const std::vector<std::string>> now);

// The highest version that a converter names, in this type or in one inside it.
uint16_t latest_converter(const Type& type);

class Conversion {
 public:
  using Rename = std::function<Id(Id)>;

  // Both types must outlive it. `path` names the value in the report.
  Conversion(const Type& from, const Type& to, std::string path, uint16_t stored_version);

  // `result` holds its defaults on entry, and keeps those for which there is nothing to carry.
  void carry(const void* value, void* result, const Rename& rename);
  // Each difference, with how many of the values carried so far it has cost.
  void report(MigrationReport& report) const;

 private:
  struct Source {
    const Type* type = nullptr;
    const void* blank = nullptr;  // A value that equals this says nothing, so dropping it is no loss.
    uint16_t version = 0;
  };
  struct Dropped {
    const Field* field = nullptr;
    uint64_t lost = 0;
  };
  struct Step;

  Conversion(Source from, const Type& to, std::string path);
  Conversion part_for(Source record, const Field& from, const Field& to) const;

  void match_fields();
  void match_choices();
  void plan_step(const Converter& converter, std::vector<const Field*>& read);
  void carry_number(const void* value, void* result);
  void carry_choice(const void* value, void* result);
  void carry_text(const std::string& text, std::string& result);
  void carry_record(const void* value, void* result, const Rename& rename);
  void carry_field(const void* record, void* result, const Rename& rename);
  void run_steps(const void* value, void* result, const Rename& rename);
  void report_losses(MigrationReport& report, const std::string& when) const;

  Source from_;
  const Type* to_;
  std::string path_;
  bool compatible_;
  bool converted_ = false;  // A converter reads this field, and so answers for it.
  uint32_t from_offset_ = 0;
  uint32_t to_offset_ = 0;
  std::vector<Conversion> parts_;  // A record's common fields, or a list's element.
  std::vector<Dropped> dropped_;
  std::vector<Step> steps_;
  std::vector<Conversion> bounds_;  // With steps, one: from the new type to itself, to hold their result to its ranges.
  std::vector<int64_t> choices_;    // Negative for one that is gone.
  std::vector<std::string> notes_;  // Differences that cost nothing.
  std::string difference_;
  uint64_t lost_ = 0;
};

struct Conversion::Step {
  const Converter* converter = nullptr;
  std::vector<Conversion> from_stored;
  // For a field that was not stored, or that an earlier step has changed.
  std::vector<Conversion> from_result;
};

}  // namespace myriad
