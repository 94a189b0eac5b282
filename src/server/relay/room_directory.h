// The rooms of a cluster's other gateways, as they last listed them.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/clock.h"
#include "server/relay/relay_messages.h"

namespace myriad {

class RoomDirectory {
 public:
  static constexpr std::chrono::seconds time_between_listings{1};
  // A gateway that has missed a few listings may be restarting, so its rooms are remembered for longer.
  static constexpr std::chrono::seconds longest_silence{3};
  static constexpr std::chrono::seconds longest_memory{120};

  explicit RoomDirectory(const Clock& clock) : clock_(clock) {}

  void replace(GatewayId gateway, std::vector<RoomAdvert> rooms);
  void forget_old();

  // Zero unless a gateway has listed it lately.
  GatewayId gateway_of(const std::string& code) const;
  bool remembers(const std::string& code) const { return entries_.contains(code); }
  // Those that were listed lately.
  void for_each(const std::function<void(const RoomAdvert&)>& visit) const;

 private:
  struct Entry {
    RoomAdvert advert;
    GatewayId gateway = 0;
    Clock::Time listed_at{};
  };

  bool is_fresh(const Entry& entry) const { return clock_.now() - entry.listed_at < longest_silence; }

  const Clock& clock_;
  std::map<std::string, Entry> entries_;
  std::map<GatewayId, std::vector<std::string>> codes_;
};

}  // namespace myriad
