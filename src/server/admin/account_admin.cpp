#include "server/admin/account_admin.h"

#include <fmt/core.h>

#include <utility>

#include "base/text.h"
#include "server/accounts/secrets.h"

namespace myriad {
namespace {

constexpr size_t reset_password_bytes = 10;

std::string with_reason(std::string text, const std::string& reason) {
  return reason.empty() ? std::move(text) : text + ": " + reason;
}

}  // namespace

Account account_for(const AccountRegistry& registry, const std::string& name_or_number) {
  const auto number = number_in<Player>(name_or_number);
  const Account* account = number ? registry.find(*number) : registry.named(name_or_number);
  if (account == nullptr && !number && registry.names().contains(name_or_number))
    throw Refusal(fmt::format("several players spell {} in their own ways; give a number", excerpt(name_or_number)));
  if (account == nullptr)
    throw Refusal(fmt::format("there is no player {}; `myriad admin players` lists them", excerpt(name_or_number)));
  return *account;
}

std::string label_of(const Account& account) {
  return fmt::format("player {} ({})", account.player, account.is_guest() ? "a guest" : account.name);
}

AdminReply::Row AccountAdmin::row_of(const Account& account) const {
  return {Id{account.player},
          account.name,
          account.muted,
          account.banned,
          gateway_.sessions().addresses_of(account.player),
          gateway_.is_connected_anywhere(account.player)};
}

AdminReply AccountAdmin::list_players() const {
  AdminReply reply;
  for (const auto& entry : registry_.accounts()) reply.players.push_back(row_of(entry.second));
  reply.message = fmt::format("{} accounts, {} online", reply.players.size(),
                              std::ranges::count(reply.players, true, &AdminReply::Row::online));
  return reply;
}

AdminReply AccountAdmin::list_bans() const {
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
bool AccountAdmin::names_a_network(const AdminRequest& request) const {
  return request.player.find_first_of("/:") != std::string::npos ||
         (net::AddressRange::parse(trimmed(request.player)) && registry_.named(request.player) == nullptr);
}

AdminReply AccountAdmin::ban_or_unban_network(const AdminRequest& request) {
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

AdminReply AccountAdmin::invite(const AdminRequest& request) {
  if (registry_.invites() + request.count > AccountRegistry::most_invites) {
    throw Refusal(
        fmt::format("{} invites are unused: the limit is {}", registry_.invites(), AccountRegistry::most_invites));
  }
  AdminReply reply = {.message = fmt::format("made invites: {}", request.count)};
  while (reply.secrets.size() < request.count) reply.secrets.push_back(registry_.issue_invite());
  return reply;
}

AdminReply AccountAdmin::list_audit_log() const {
  AdminReply reply;
  for (const AuditEntry& entry : registry_.audit_log()) reply.audit.push_back({entry.at, entry.action});
  return reply;
}

AdminReply AccountAdmin::kick(const AdminRequest& request) {
  const Account account = account_for(registry_, request.player);
  if (!gateway_.is_connected_anywhere(account.player)) throw Refusal(label_of(account) + " is not connected");
  dismiss_everywhere(account.player, with_reason("kicked by the operator", request.text));
  return {.message = with_reason("kicked " + label_of(account), request.text)};
}

AdminReply AccountAdmin::mute_or_unmute(const AdminRequest& request) {
  Account account = account_for(registry_, request.player);
  account.muted = request.action == AdminAction::mute;
  registry_.update(account);
  return {.message = with_reason((account.muted ? "muted " : "unmuted ") + label_of(account), request.text)};
}

AdminReply AccountAdmin::ban_or_unban(const AdminRequest& request) {
  if (names_a_network(request)) return ban_or_unban_network(request);
  Account account = account_for(registry_, request.player);
  account.banned = request.action == AdminAction::ban;
  account.ban_reason = account.banned ? request.text : "";
  registry_.update(account);
  if (account.banned) gateway_.outbox().dismiss(account.player, with_reason("this account is banned", request.text));
  return {.message = with_reason((account.banned ? "banned " : "unbanned ") + label_of(account), request.text)};
}

AdminReply AccountAdmin::pardon(const AdminRequest& request) {
  Account account = account_for(registry_, request.player);
  if (account.reputation != Account::caught_lying) throw Refusal(label_of(account) + " is not excluded from jobs");
  account.reputation = 0;
  registry_.update(account);
  return {.message = "pardoned " + label_of(account) + ", who may help with jobs again, on trial"};
}

void AccountAdmin::reset_password(const AdminRequest& request, const std::function<void(const AdminReply&)>& done) {
  const Account before = account_for(registry_, request.player);
  if (before.is_guest()) throw Refusal(label_of(before) + " has no password");
  const std::string password = random_secret(reset_password_bytes);
  const bool queued = gateway_.hasher().submit(password, "", [this, done, before, password](const std::string& hash) {
    const Account* now = registry_.find(before.player);
    if (now == nullptr || now->name != before.name)
      return done({.refused = true, .message = "the account has been deleted"});
    if (hash.empty()) return done({.refused = true, .message = "the server is short of memory"});
    Account account = *now;
    account.password_hash = hash;
    registry_.update(account);
    registry_.revoke_tokens(account.player);
    dismiss_everywhere(account.player, "the operator has reset this account's password");
    done({.message = "reset the password of " + label_of(account), .secrets = {password}});
  });
  if (!queued) throw Refusal("the server is busy checking passwords; try again shortly");
}

Account AccountAdmin::erase(const AdminRequest& request) {
  Account account = account_for(registry_, request.player);
  gateway_.outbox().dismiss(account.player, "this account has been deleted");
  registry_.erase(account.player);
  return account;
}

void AccountAdmin::dismiss_everywhere(Player player, const std::string& reason) {
  gateway_.outbox().dismiss(player, reason);
  if (OtherGateways* others = gateway_.other_gateways()) others->dismiss(player, reason);
}

}  // namespace myriad
