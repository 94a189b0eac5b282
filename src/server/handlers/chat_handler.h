// Chat, blocking, and looking up players' names.
#pragma once

#include <vector>

#include "server/gateway/other_gateways.h"
#include "server/gateway/request_router.h"
#include "server/gateway/world_host.h"
#include "server/handlers/chat_limits.h"
#include "server/handlers/costly_request_limit.h"

namespace myriad {

class ChatHandler {
 public:
  ChatHandler(const SessionContext& context, RequestRouter& router, CostlyRequestLimit& limit,
              AccountRegistry& registry, const WorldHost& world, SharedRates& shared_rates,
              OtherGateways* other_gateways);

  // A line from another gateway.
  void receive_relayed(const protocol::Chat& chat);
  void sweep() { chat_limits_.sweep(); }

 private:
  void say(Session& session, uint64_t request, const protocol::Say& say);
  void block(Session& session, uint64_t request, const protocol::Block& block);
  void ask_names(Session& session, uint64_t request, const protocol::AskNames& asked);

  MaybeRefused send_line(Session& speaker, const protocol::Say& say);
  std::vector<Session*> audience_of(Session& speaker, const protocol::Say& say) const;
  void deliver(const std::vector<Session*>& audience, const protocol::Chat& chat);
  // A Blocks or a Refused.
  Value update_blocks(Player player, const protocol::Block& block);

  SessionContext context_;
  CostlyRequestLimit& limit_;
  AccountRegistry& registry_;
  const WorldHost& world_;
  OtherGateways* other_gateways_;
  ChatLimits chat_limits_;
};

}  // namespace myriad
