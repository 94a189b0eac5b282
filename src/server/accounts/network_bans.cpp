#include "server/accounts/network_bans.h"

#include <utility>

namespace myriad {

void NetworkBans::add(const std::string& range, std::string reason) {
  if (const auto parsed = net::AddressRange::parse(range)) reasons_.insert_or_assign(*parsed, std::move(reason));
}

void NetworkBans::remove(const std::string& range) {
  if (const auto parsed = net::AddressRange::parse(range)) reasons_.erase(*parsed);
}

std::optional<net::AddressRange> NetworkBans::covering(const net::AddressRange& range) const {
  for (unsigned bits = range.bits() + 1; bits-- > 0;) {
    if (const net::AddressRange wider = range.prefix(bits); reasons_.contains(wider)) return wider;
  }
  return std::nullopt;
}

std::optional<std::string> NetworkBans::notice_for(const std::string& address) const {
  if (reasons_.empty()) return std::nullopt;
  const auto parsed = net::AddressRange::parse(address);
  const auto banned = parsed ? covering(*parsed) : std::nullopt;
  if (!banned) return std::nullopt;
  const std::string& reason = reasons_.at(*banned);
  return "your network is banned" + (reason.empty() ? "" : ": " + reason);
}

}  // namespace myriad
