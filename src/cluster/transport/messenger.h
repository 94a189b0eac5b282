// Messages with their epoch, tick and sender, and a place for those that come early.
#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "cluster/transport/messages.h"

namespace myriad::cluster {

struct EpochTick {
  Epoch epoch = 0;
  Tick tick = 0;

  auto operator<=>(const EpochTick&) const = default;
};

struct ClusterMessage {
  Topic topic = Topic::hello;
  EpochTick when;
  Member from = 0;
  std::string body;
};

enum class Recipients : uint8_t { everyone, coordinators, gateways };

class Messenger {
 public:
  // Hears what is sent to this member, and to these audiences.
  Messenger(Link& link, Member self, const std::vector<Recipients>& audiences);

  Member self() const { return self_; }
  // Both return the size of the body.
  size_t send(Member to, Topic topic, EpochTick when, std::string_view body);
  size_t send(Recipients to, Topic topic, EpochTick when, std::string_view body);
  // Throws a Refusal if a coordinator speaks another version of this protocol.
  std::vector<ClusterMessage> collect(Clock::Time longest_wait);

  void keep(ClusterMessage message);
  // From anyone, if `from` is zero.
  bool has(Topic topic, EpochTick when, Member from = 0) const;
  std::optional<std::string> take(Topic topic, EpochTick when, Member from = 0);
  // The earliest on this topic.
  std::optional<ClusterMessage> take_first(Topic topic);
  void forget_before(EpochTick when);

 private:
  using Key = std::tuple<EpochTick, Topic, Member>;

  std::map<Key, std::string>::const_iterator find(Topic topic, EpochTick when, Member from) const;
  size_t send(const std::string& address, Topic topic, EpochTick when, std::string_view body);

  Link& link_;
  Member self_;
  std::map<Key, std::string> kept_;
};

// For logs and metrics.
std::string name_of(Member member);

}  // namespace myriad::cluster
