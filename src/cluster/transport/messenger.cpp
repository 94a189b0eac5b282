#include "cluster/transport/messenger.h"

#include <fmt/core.h>

#include "base/refusal.h"
#include "schema/bits.h"

namespace myriad::cluster {
namespace {

// The header is the same in every version.
constexpr uint64_t post_version = 1;
constexpr size_t header_bytes = 22;

std::string address_of(Member member) { return "member." + name_of(member); }

std::string address_of(Recipients audience) {
  if (audience == Recipients::everyone) return "everyone";
  return audience == Recipients::coordinators ? "coordinators" : "gateways";
}

}  // namespace

std::string name_of(Member member) { return fmt::format("{:08x}", member); }

Messenger::Messenger(Link& link, Member self, const std::vector<Recipients>& audiences) : link_(link), self_(self) {
  std::vector<std::string> addresses = {address_of(self)};
  for (const Recipients audience : audiences) addresses.push_back(address_of(audience));
  link.listen(addresses);
}

size_t Messenger::send(Member to, Topic topic, EpochTick when, std::string_view body) {
  return send(address_of(to), topic, when, body);
}

size_t Messenger::send(Recipients to, Topic topic, EpochTick when, std::string_view body) {
  return send(address_of(to), topic, when, body);
}

size_t Messenger::send(const std::string& address, Topic topic, EpochTick when, std::string_view body) {
  BitWriter header;
  header.bits(post_version, 8);
  header.bits(static_cast<uint64_t>(topic), 8);
  header.bits(when.epoch, 64);
  header.bits(when.tick, 64);
  header.bits(self_, 32);
  link_.send(address, header.take().append(body));
  return body.size();
}

std::vector<ClusterMessage> Messenger::collect(Clock::Time longest_wait) {
  std::vector<ClusterMessage> messages;
  for (std::string& bytes : link_.receive(std::max(longest_wait, Clock::Time()))) {
    BitReader header(bytes);
    const uint64_t version = header.bits(8);
    ClusterMessage message = {
        static_cast<Topic>(header.bits(8)), {header.bits(64), header.bits(64)}, static_cast<Member>(header.bits(32))};
    if (!header.ok()) continue;
    if (version != post_version && message.topic == Topic::heartbeat) {
      throw Refusal(
          fmt::format("the coordinator speaks version {} of the cluster's protocol, and this build {}; "
                      "run the same build in every role",
                      version, post_version));
    }
    if (version != post_version) continue;
    message.body = std::move(bytes.erase(0, header_bytes));
    messages.push_back(std::move(message));
  }
  return messages;
}

void Messenger::keep(ClusterMessage message) {
  kept_[{message.when, message.topic, message.from}] = std::move(message.body);
}

std::map<Messenger::Key, std::string>::const_iterator Messenger::find(Topic topic, EpochTick when, Member from) const {
  if (from != 0) return kept_.find({when, topic, from});
  const auto first = kept_.lower_bound({when, topic, 0});
  return first == kept_.upper_bound({when, topic, UINT32_MAX}) ? kept_.end() : first;
}

bool Messenger::has(Topic topic, EpochTick when, Member from) const { return find(topic, when, from) != kept_.end(); }

std::optional<std::string> Messenger::take(Topic topic, EpochTick when, Member from) {
  const auto found = find(topic, when, from);
  if (found == kept_.end()) return std::nullopt;
  return std::move(kept_.extract(found).mapped());
}

std::optional<ClusterMessage> Messenger::take_first(Topic topic) {
  const auto found = std::ranges::find(kept_, topic, [](const auto& entry) { return std::get<Topic>(entry.first); });
  if (found == kept_.end()) return std::nullopt;
  auto kept = kept_.extract(found);
  return ClusterMessage{topic, std::get<EpochTick>(kept.key()), std::get<Member>(kept.key()), std::move(kept.mapped())};
}

void Messenger::forget_before(EpochTick when) {
  kept_.erase(kept_.begin(), kept_.lower_bound({when, Topic::hello, 0}));
}

}  // namespace myriad::cluster
