#include "server/admin/admin.h"

#include <fmt/core.h>

#include <utility>

#include "base/logging.h"
#include "base/text.h"
#include "server/accounts/secrets.h"

namespace myriad {
namespace {

constexpr size_t reset_password_bytes = 10;

std::string title_of(const Account& account) {
  return fmt::format("player {} ({})", account.player, account.is_guest() ? "a guest" : account.name);
}

std::string with_reason(std::string text, const std::string& reason) {
  return reason.empty() ? std::move(text) : text + ": " + reason;
}

}  // namespace

void Admin::carry_out(const AdminRequest& request, const Answer& answer) {
  if (!is_ready_for(request)) return awaiting_supply_.push_back({request, answer});
  try {
    if (request.action == AdminAction::players) return answer(list_players());
    if (request.action == AdminAction::bans) return answer(list_bans());
    if (request.action == AdminAction::audit) {
      AdminReply reply;
      for (const AuditEntry& entry : registry_.audit_log()) reply.audit.push_back({entry.at, entry.action});
      return answer(reply);
    }
    if (printable(request.text, request.text.size()) != request.text)
      throw Refusal("the text must be one line of printable UTF-8");
    if (request.action == AdminAction::reset_password) return reset_password(request, answer);
    conclude(request, act(request), answer);
  } catch (const Refusal& refusal) {
    answer({.refused = true, .message = refusal.what()});
  }
}

bool Admin::is_ready_for(const AdminRequest& request) const {
  OtherGateways* siblings = gateway_.siblings();
  if (siblings == nullptr || request.action < AdminAction::delete_account) return true;
  const Account* account = registry_.named(request.player);
  const Player player = account != nullptr ? account->player : number_in<Player>(request.player).value_or(0);
  if (player == 0 || player > last_player) return true;
  siblings->summon(player);
  return siblings->is_supplied(player);
}

void Admin::dismiss_everywhere(Player player, const std::string& reason) {
  gateway_.dismiss(player, reason);
  if (OtherGateways* siblings = gateway_.siblings()) siblings->dismiss(player, reason);
}

AdminReply Admin::act(const AdminRequest& request) {
  const bool for_the_world = request.action == AdminAction::grant || request.action == AdminAction::remove ||
                             request.action == AdminAction::balance;
  if (for_the_world && !gateway_.has_world()) throw Refusal("this server has matches, but no world");
  switch (request.action) {
    case AdminAction::announce:
      if (request.text.empty()) throw Refusal("there is nothing to announce");
      gateway_.broadcast(Value::of(protocol::Announcement{request.text}));
      if (OtherGateways* siblings = gateway_.siblings()) siblings->announce(request.text);
      return {.message = "announced: " + request.text};
    case AdminAction::invite:
      return invite(request);
    case AdminAction::delete_account:
      return delete_account(account_for(request));
    case AdminAction::grant:
      return grant(request);
    case AdminAction::remove:
      return remove(request);
    case AdminAction::balance:
      return rebalance(request);
    case AdminAction::ban:
    case AdminAction::unban:
      if (names_a_network(request)) return ban_or_unban_network(request);
      break;
    default:
      break;
  }
  Account account = account_for(request);
  if (request.action == AdminAction::kick) {
    if (!gateway_.is_connected_anywhere(account.player)) throw Refusal(title_of(account) + " is not connected");
    dismiss_everywhere(account.player, with_reason("kicked by the operator", request.text));
    return {.message = with_reason("kicked " + title_of(account), request.text)};
  }
  if (request.action == AdminAction::mute || request.action == AdminAction::unmute) {
    account.muted = request.action == AdminAction::mute;
    registry_.update(account);
    return {.message = with_reason((account.muted ? "muted " : "unmuted ") + title_of(account), request.text)};
  }
  if (request.action == AdminAction::pardon) {
    if (account.standing != Account::caught_lying) throw Refusal(title_of(account) + " is not excluded from jobs");
    account.standing = 0;
    registry_.update(account);
    return {.message = "pardoned " + title_of(account) + ", who may help with jobs again, on trial"};
  }
  account.banned = request.action == AdminAction::ban;
  account.ban_reason = account.banned ? request.text : "";
  registry_.update(account);
  if (account.banned) gateway_.dismiss(account.player, with_reason("this account is banned", request.text));
  return {.message = with_reason((account.banned ? "banned " : "unbanned ") + title_of(account), request.text)};
}

Account Admin::account_for(const AdminRequest& request) const {
  const auto number = number_in<Player>(request.player);
  const Account* account = number ? registry_.find(*number) : registry_.named(request.player);
  if (account == nullptr && !number && registry_.names().contains(request.player))
    throw Refusal(fmt::format("several players spell {} in their own ways; give a number", excerpt(request.player)));
  if (account == nullptr)
    throw Refusal(fmt::format("there is no player {}; `myriad admin players` lists them", excerpt(request.player)));
  return *account;
}

AdminReply::Row Admin::row_of(const Account& account) const {
  return {Id{account.player},
          account.name,
          account.muted,
          account.banned,
          gateway_.addresses_of(account.player),
          gateway_.is_connected_anywhere(account.player)};
}

AdminReply Admin::list_players() const {
  AdminReply reply;
  for (const auto& entry : registry_.accounts()) reply.players.push_back(row_of(entry.second));
  reply.message = fmt::format("{} accounts, {} online", reply.players.size(),
                              std::ranges::count(reply.players, true, &AdminReply::Row::online));
  return reply;
}

AdminReply Admin::list_bans() const {
  AdminReply reply;
  for (const auto& entry : registry_.accounts()) {
    if (entry.second.banned) reply.players.push_back(row_of(entry.second));
  }
  for (const auto& [range, reason] : registry_.network_bans().reasons())
    reply.networks.push_back({range.text(), reason});
  reply.message = fmt::format("banned: {} accounts, {} networks", reply.players.size(), reply.networks.size());
  return reply;
}

// No name holds a slash or a colon, but an old one may read as an IPv4 address.
bool Admin::names_a_network(const AdminRequest& request) const {
  return request.player.find_first_of("/:") != std::string::npos ||
         (net::AddressRange::parse(trimmed(request.player)) && registry_.named(request.player) == nullptr);
}

AdminReply Admin::ban_or_unban_network(const AdminRequest& request) {
  const Result<net::AddressRange> given = net::AddressRange::parse(trimmed(request.player));
  if (!given) throw Refusal(given.error());
  // One IPv6 address is no use to ban, since its owner has the whole /64.
  const bool widen = !given->is_ipv4() && request.player.find('/') == std::string::npos;
  const net::AddressRange range = widen ? given->prefix(64) : *given;
  const NetworkBans& bans = registry_.network_bans();
  const std::optional<net::AddressRange> covering = bans.covering(range);
  if (request.action == AdminAction::unban) {
    if (!covering) throw Refusal(range.text() + " is not banned; `myriad admin bans` lists what is");
    if (*covering != range) throw Refusal(fmt::format("{} is banned as part of {}", range.text(), covering->text()));
    registry_.unban_network(range);
    return {.message = "unbanned the network " + range.text()};
  }
  if (covering != range && bans.reasons().size() >= NetworkBans::most)
    throw Refusal(fmt::format("too many networks are banned: the limit is {}", NetworkBans::most));
  registry_.ban_network(range, request.text);
  return {.message = with_reason("banned the network " + range.text(), request.text)};
}

AdminReply Admin::invite(const AdminRequest& request) {
  if (registry_.invites() + request.count > AccountRegistry::most_invites) {
    throw Refusal(
        fmt::format("{} invites are unused: the limit is {}", registry_.invites(), AccountRegistry::most_invites));
  }
  AdminReply reply = {.message = fmt::format("made invites: {}", request.count)};
  while (reply.secrets.size() < request.count) reply.secrets.push_back(registry_.issue_invite());
  return reply;
}

void Admin::reset_password(const AdminRequest& request, const Answer& answer) {
  const Account before = account_for(request);
  if (before.is_guest()) throw Refusal(title_of(before) + " has no password");
  const std::string password = random_secret(reset_password_bytes);
  const bool queued =
      gateway_.hasher().submit(password, "", [this, request, answer, before, password](const std::string& hash) {
        const Account* now = registry_.find(before.player);
        if (now == nullptr || now->name != before.name)
          return answer({.refused = true, .message = "the account has been deleted"});
        if (hash.empty()) return answer({.refused = true, .message = "the server is short of memory"});
        Account account = *now;
        account.password_hash = hash;
        registry_.update(account);
        registry_.revoke_tokens(account.player);
        dismiss_everywhere(account.player, "the operator has reset this account's password");
        conclude(request, {.message = "reset the password of " + title_of(account), .secrets = {password}}, answer);
      });
  if (!queued) throw Refusal("the server is busy checking passwords; try again shortly");
}

AdminReply Admin::delete_account(const Account& account) {
  gateway_.dismiss(account.player, "this account has been deleted");
  registry_.erase(account.player);
  if (registry_.is_seat(account.player))
    return {.message = "deleted " + title_of(account) + "; the scenario keeps the army"};
  std::vector<Id> ids = entities_of(account.player);
  const size_t entities = ids.size();
  for (size_t service = 0; service < gateway_.world().game().services.size(); ++service)
    ids.push_back(service_id(service, account.player));
  post_removal(ids);
  return {.message = fmt::format("deleted {} and {} entities", title_of(account), entities)};
}

void Admin::conclude(const AdminRequest& request, const AdminReply& reply, const Answer& answer) {
  log_event(LogLevel::info, "admin", {{"user", request.user}, {"action", reply.message}});
  registry_.audit(printable(request.user, request.user.size()) + " " + reply.message);
  const bool changes_world = request.action >= AdminAction::delete_account;
  const Tick due = changes_world ? gateway_.sequencer().submit({}) : 0;
  registry_.when_durable(
      [this, due, reply, answer] { awaiting_tick_.emplace_back(due, [reply, answer] { answer(reply); }); });
}

void Admin::deliver() {
  for (const auto& [request, answer] : std::exchange(awaiting_supply_, {})) carry_out(request, answer);
  for (auto& waiting : std::exchange(awaiting_tick_, {})) {
    if (waiting.first <= gateway_.world().tick()) {
      waiting.second();
    } else {
      awaiting_tick_.push_back(std::move(waiting));
    }
  }
}

}  // namespace myriad
