// Where a connection comes from.
#pragma once

#include <string>

namespace myriad {

struct RemoteAddress {
  std::string address;
  bool exempt = false;  // From the limits on each address.

  // Empty if it is exempt.
  std::string limited_address() const { return exempt ? "" : address; }
};

}  // namespace myriad
