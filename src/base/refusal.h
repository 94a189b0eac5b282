// Bad input from a person. The message names the file or flag and the cause; commands print it and exit with 2.
#pragma once

#include <stdexcept>

namespace myriad {

class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace myriad
