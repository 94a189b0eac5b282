#include "net/address/address_limits.h"

#include <algorithm>
#include <vector>

#include "net/address/address_range.h"

namespace myriad::net {
namespace {

struct LimitedRange {
  std::string text;
  unsigned scale = 1;
};

// Narrowest first.
std::vector<LimitedRange> limited_ranges(const std::string& address) {
  if (address.empty()) return {};
  if (address.find(':') == std::string::npos) return {{address}};
  const auto range = AddressRange::parse(address);
  if (!range) return {{address}};
  return {{range->prefix(64).text(), 1}, {range->prefix(56).text(), 2}, {range->prefix(48).text(), 4}};
}

}  // namespace

std::string site_of(const std::string& address) { return address.empty() ? "" : limited_ranges(address).back().text; }

std::optional<AddressCounts::Limit> AddressCounts::limit_met(const std::string& address) const {
  for (const LimitedRange& range : limited_ranges(address)) {
    const size_t most = std::max(most_each_, std::min(most_each_ * range.scale, pool_ / 2));
    if (const auto held = held_.find(range.text); held != held_.end() && held->second >= most)
      return Limit{range.text, most};
  }
  return {};
}

void AddressCounts::add(const std::string& address) {
  for (const LimitedRange& range : limited_ranges(address)) ++held_[range.text];
}

void AddressCounts::remove(const std::string& address) {
  for (const LimitedRange& range : limited_ranges(address)) {
    if (--held_.at(range.text) == 0) held_.erase(range.text);
  }
}

bool AddressRates::has(const std::string& address, Time now, double cost) const {
  return std::ranges::all_of(limited_ranges(address), [&](const LimitedRange& range) {
    const auto found = buckets_.find(range.text);
    return found == buckets_.end() || found->second.has(now, cost);
  });
}

bool AddressRates::take(const std::string& address, Time now, double cost) {
  if (!has(address, now, cost)) return false;
  charge(address, now, cost);
  return true;
}

void AddressRates::charge(const std::string& address, Time now, double cost) {
  if (buckets_.size() >= sweep_at_size_) {
    std::erase_if(buckets_, [now](const auto& entry) { return entry.second.is_full(now); });
    sweep_at_size_ = 2 * buckets_.size() + 64;
  }
  for (const LimitedRange& range : limited_ranges(address)) {
    buckets_.try_emplace(range.text, per_second_ * range.scale, std::max(1.0, burst_ * range.scale))
        .first->second.charge(now, cost);
  }
}

}  // namespace myriad::net
