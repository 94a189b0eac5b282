#include "server/relay/room_directory.h"

#include <algorithm>
#include <utility>

namespace myriad {

void RoomDirectory::replace(GatewayId gateway, std::vector<RoomAdvert> rooms) {
  std::vector<std::string>& codes = codes_[gateway];
  for (const std::string& code : std::exchange(codes, {})) {
    if (const auto entry = entries_.find(code); entry != entries_.end() && entry->second.gateway == gateway)
      entries_.erase(entry);
  }
  for (RoomAdvert& room : rooms) {
    codes.push_back(room.summary.code);
    entries_[codes.back()] = {std::move(room), gateway, clock_.now()};
  }
}

void RoomDirectory::forget_old() {
  std::erase_if(entries_, [this](const auto& entry) { return clock_.now() - entry.second.listed_at > longest_memory; });
  std::erase_if(codes_, [this](const auto& listing) {
    return std::ranges::none_of(listing.second, [this](const std::string& code) { return remembers(code); });
  });
}

GatewayId RoomDirectory::gateway_of(const std::string& code) const {
  const auto entry = entries_.find(code);
  return entry != entries_.end() && is_fresh(entry->second) ? entry->second.gateway : 0;
}

void RoomDirectory::for_each(const std::function<void(const RoomAdvert&)>& visit) const {
  for (const auto& [code, entry] : entries_) {
    if (is_fresh(entry)) visit(entry.advert);
  }
}

}  // namespace myriad
