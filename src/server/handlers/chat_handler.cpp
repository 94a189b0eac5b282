#include "server/handlers/chat_handler.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "server/accounts/names.h"

namespace myriad {
namespace {

// Zero for a number that no player can have.
Player player_named_by(Id id) { return raw(id) <= last_player ? static_cast<Player>(raw(id)) : 0; }

}  // namespace

ChatHandler::ChatHandler(const SessionContext& context, RequestRouter& router, CostlyRequestLimit& limit,
                         AccountRegistry& registry, const WorldHost& world, SharedRates& shared_rates,
                         OtherGateways* other_gateways)
    : context_(context),
      limit_(limit),
      registry_(registry),
      world_(world),
      other_gateways_(other_gateways),
      chat_limits_(shared_rates, context.clock, context.limits) {
  router.add(*this, &ChatHandler::say);
  router.add(*this, &ChatHandler::block);
  router.add(*this, &ChatHandler::ask_names);
}

void ChatHandler::say(Session& session, uint64_t request, const protocol::Say& say) {
  context_.outbox.reply_with_outcome(session, request, send_line(session, say));
}

void ChatHandler::block(Session& session, uint64_t request, const protocol::Block& block) {
  if (limit_.allow(session, request)) context_.outbox.reply(session, request, update_blocks(session.player, block));
}

void ChatHandler::ask_names(Session& session, uint64_t request, const protocol::AskNames& asked) {
  if (!limit_.allow(session, request)) return;
  protocol::Names names;
  for (const Id id : asked.players) names.players.push_back({id, registry_.display_name(player_named_by(id))});
  context_.outbox.reply(session, request, Value::of(std::move(names)));
}

MaybeRefused ChatHandler::send_line(Session& speaker, const protocol::Say& say) {
  using protocol::ChatAudience;
  if (registry_.find(speaker.player)->muted) return permanent_refusal("the operator has muted you");
  if (trimmed(say.text).empty() || !is_plain_line(say.text))
    return permanent_refusal("text: it must be one line of printable UTF-8, and not blank");
  if ((say.to == ChatAudience::player) != (say.player != Id::none))
    return permanent_refusal(R"(player: it goes with "to": "player", and only with that)");
  const Player recipient = player_named_by(say.player);
  if (say.player != Id::none && !is_connected(recipient, registry_, other_gateways_))
    return permanent_refusal(fmt::format("player {} is not connected", raw(say.player)));
  const bool in_private = speaker.host != nullptr && speaker.host->has_private_chat();
  const bool is_public = say.to == ChatAudience::everyone && !in_private;
  if (MaybeRefused refused = chat_limits_.take(speaker, is_public)) return refused;
  const protocol::Chat chat = {say, Id{speaker.player}, registry_.display_name(speaker.player)};
  deliver(audience_of(speaker, say), chat);
  if (other_gateways_ != nullptr && ((speaker.host != nullptr && !in_private) || recipient != 0))
    other_gateways_->relay(chat);
  return {};
}

std::vector<Session*> ChatHandler::audience_of(Session& speaker, const protocol::Say& say) const {
  if (say.to == protocol::ChatAudience::player) {
    std::vector<Session*> audience = context_.sessions.of_player(player_named_by(say.player));
    if (say.player != Id{speaker.player}) audience.push_back(&speaker);
    return audience;
  }
  const bool only_allies = say.to == protocol::ChatAudience::allies;
  if (speaker.host != nullptr) return speaker.host->chat_audience(speaker, only_allies);
  return only_allies ? world_.allies_of(speaker.player) : context_.sessions.in_host(nullptr);
}

void ChatHandler::receive_relayed(const protocol::Chat& chat) {
  switch (chat.to) {
    case protocol::ChatAudience::player:
      return deliver(context_.sessions.of_player(player_named_by(chat.player)), chat);
    case protocol::ChatAudience::allies:
      return deliver(world_.allies_of(player_named_by(chat.from)), chat);
    case protocol::ChatAudience::everyone:
      return deliver(context_.sessions.in_host(&world_), chat);
  }
}

void ChatHandler::deliver(const std::vector<Session*>& audience, const protocol::Chat& chat) {
  const Value line = Value::of(chat);
  for (Session* recipient : audience) {
    if (recipient->stage == Session::Stage::playing &&
        !std::ranges::binary_search(registry_.find(recipient->player)->blocked, player_named_by(chat.from)))
      context_.outbox.notify(*recipient, line);
  }
}

Value ChatHandler::update_blocks(Player player, const protocol::Block& block) {
  Account account = *registry_.find(player);
  std::vector<Player>& blocked = account.blocked;
  std::erase_if(blocked, [&](Player other) { return Id{other} == block.player || registry_.find(other) == nullptr; });
  if (block.player != Id::none && block.blocked) {
    const Player other = player_named_by(block.player);
    if (other == player) return Value::of(permanent_refusal("you cannot block yourself"));
    if (registry_.find(other) == nullptr)
      return Value::of(permanent_refusal(fmt::format("there is no player {}", raw(block.player))));
    if (blocked.size() >= protocol::most_named_players) {
      return Value::of(
          permanent_refusal(fmt::format("too many are blocked: the limit is {}", protocol::most_named_players)));
    }
    blocked.insert(std::ranges::lower_bound(blocked, other), other);
  }
  protocol::Blocks answer;
  for (const Player other : blocked) answer.players.push_back({Id{other}, registry_.display_name(other)});
  if (blocked != registry_.find(player)->blocked) registry_.update(std::move(account));
  return Value::of(std::move(answer));
}

}  // namespace myriad
