// Types rebuilt from descriptions that another build wrote. They read the bits that it wrote, though its structs are
// gone.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "myriad/detail/type.h"
#include "myriad/schema/result.h"

namespace myriad {

// Values of these types must not outlive this object.
class StoredTypes {
 public:
  // Values of `flat` types hold no pointers to memory of their own, so they may be copied as bytes.
  struct Section {
    std::string_view key;
    bool flat = false;
  };

  StoredTypes();
  StoredTypes(const StoredTypes&) = delete;
  StoredTypes& operator=(const StoredTypes&) = delete;
  ~StoredTypes();

  // `text` is a JSON object whose members at these keys are each what `json_of_type` gave for a record, or a list of
  // such. Returns the types of each section.
  Result<std::vector<std::vector<const Type*>>> read(std::string_view text, std::span<const Section> sections);
  // That object's member "version".
  uint16_t version() const { return version_; }

 private:
  class Builder;

  uint16_t version_ = 0;
  std::deque<std::string> names_;
  std::deque<Type> records_;
  std::vector<std::shared_ptr<void>> blanks_;  // Last, so that they go before their types do.
};

}  // namespace myriad
