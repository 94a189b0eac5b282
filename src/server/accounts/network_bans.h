// The ranges of addresses that may not log in.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "net/address/address_range.h"

namespace myriad {

class NetworkBans {
 public:
  static constexpr size_t most = 10'000;

  // Text that is no range is passed over.
  void add(const std::string& range, std::string reason);
  void remove(const std::string& range);

  const std::map<net::AddressRange, std::string>& reasons() const { return reasons_; }
  // The narrowest banned range that holds this one.
  std::optional<net::AddressRange> covering(const net::AddressRange& range) const;
  // What to tell a client at this address, if it is banned.
  std::optional<std::string> notice_for(const std::string& address) const;

 private:
  std::map<net::AddressRange, std::string> reasons_;
};

}  // namespace myriad
