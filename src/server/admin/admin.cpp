#include "server/admin/admin.h"

#include <fmt/core.h>

#include <utility>

#include "base/logging.h"
#include "base/text.h"

namespace myriad {

void Admin::carry_out(const AdminRequest& request, const Answer& answer) {
  if (!is_ready_for(request)) return awaiting_regions_.push_back({request, answer});
  try {
    if (printable(request.text, request.text.size()) != request.text)
      throw Refusal("the text must be one line of printable UTF-8");
    dispatch(request, answer);
  } catch (const Refusal& refusal) {
    answer({.refused = true, .message = refusal.what()});
  }
}

bool Admin::is_ready_for(const AdminRequest& request) const {
  OtherGateways* others = gateway_.other_gateways();
  if (others == nullptr || request.action < AdminAction::delete_account) return true;
  bool has_entities = true;
  for (const Id id : request.entities) has_entities = others->fetch_entity(id) && has_entities;
  const Account* account = registry_.named(request.player);
  const Player player = account != nullptr ? account->player : number_in<Player>(request.player).value_or(0);
  return (player == 0 || player > last_player || others->fetch_player(player)) && has_entities;
}

void Admin::dispatch(const AdminRequest& request, const Answer& answer) {
  const Answer changed = [this, request, answer](const AdminReply& reply) {
    return reply.refused ? answer(reply) : audit_and_answer(request, reply, answer);
  };
  switch (request.action) {
    case AdminAction::players:
      return answer(accounts_.list_players());
    case AdminAction::audit:
      return answer(accounts_.list_audit_log());
    case AdminAction::bans:
      return answer(accounts_.list_bans());
    case AdminAction::kick:
      return changed(accounts_.kick(request));
    case AdminAction::mute:
    case AdminAction::unmute:
      return changed(accounts_.mute_or_unmute(request));
    case AdminAction::ban:
    case AdminAction::unban:
      return changed(accounts_.ban_or_unban(request));
    case AdminAction::pardon:
      return changed(accounts_.pardon(request));
    case AdminAction::announce:
      return changed(announce(request));
    case AdminAction::invite:
      return changed(accounts_.invite(request));
    case AdminAction::reset_password:
      return accounts_.reset_password(request, changed);
    case AdminAction::delete_account:
      return changed(delete_account(request));
    case AdminAction::grant:
      return changed(world_.grant(request));
    case AdminAction::remove:
      return changed(world_.remove(request));
    case AdminAction::balance:
      return changed(world_.rebalance(request));
  }
}

AdminReply Admin::announce(const AdminRequest& request) {
  if (request.text.empty()) throw Refusal("there is nothing to announce");
  gateway_.outbox().broadcast(Value::of(protocol::Announcement{request.text}));
  if (OtherGateways* others = gateway_.other_gateways()) others->announce(request.text);
  return {.message = "announced: " + request.text};
}

AdminReply Admin::delete_account(const AdminRequest& request) {
  const Account account = accounts_.erase(request);
  if (registry_.is_seat(account.player))
    return {.message = "deleted " + label_of(account) + "; the scenario keeps the army"};
  return {.message =
              fmt::format("deleted {} and {} entities", label_of(account), world_.remove_player(account.player))};
}

void Admin::audit_and_answer(const AdminRequest& request, const AdminReply& reply, const Answer& answer) {
  log_event(LogLevel::info, "admin", {{"user", request.user}, {"action", reply.message}});
  registry_.audit(printable(request.user, request.user.size()) + " " + reply.message);
  const bool changes_world = request.action >= AdminAction::delete_account;
  const Tick due = changes_world ? gateway_.sequencer().open_tick() : 0;
  registry_.when_durable(
      [this, due, reply, answer] { awaiting_tick_.emplace_back(due, [reply, answer] { answer(reply); }); });
}

void Admin::deliver() {
  for (const auto& [request, answer] : std::exchange(awaiting_regions_, {})) carry_out(request, answer);
  for (auto& waiting : std::exchange(awaiting_tick_, {})) {
    if (waiting.first <= gateway_.world().tick()) {
      waiting.second();
    } else {
      awaiting_tick_.push_back(std::move(waiting));
    }
  }
}

}  // namespace myriad
