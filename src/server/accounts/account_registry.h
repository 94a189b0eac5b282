// Who is which player. Every question is answered from memory; every change is also queued for the accounts file.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/clock.h"
#include "net/address/address_limits.h"
#include "server/accounts/name_index.h"
#include "server/accounts/network_bans.h"
#include "server/accounts/renumbering.h"
#include "server/accounts/token_table.h"
#include "server/config.h"
#include "sim/simulation.h"
#include "store/accounts/account_file.h"

namespace myriad {

class AccountRegistry {
 public:
  static constexpr size_t most_tokens_per_player = 16;
  static constexpr size_t most_addresses_per_player = 4;
  static constexpr size_t most_invites = 100'000;

  // With no file, accounts last as long as the process. Throws a Refusal if the file cannot be used.
  AccountRegistry(const Simulation& world, const Clock& clock, const AccountRules& rules,
                  const std::filesystem::path& file, AccountStore* shared = nullptr, const Limits& limits = {});

  // Called before an account is banned or erased through another gateway.
  std::function<void(Player, const std::string& reason)> on_locked_out = [](Player, const std::string&) {};
  // Likewise for a token, given its digest, and for those that a change of password or a newer token revokes.
  std::function<void(Player, const std::string& digest)> on_revoked = [](Player, const std::string&) {};
  // Called after a network is banned, through any gateway.
  std::function<void()> on_network_banned = [] {};
  // Brings in what other gateways have changed. False if that cannot be done just now.
  bool refresh();
  // False if another gateway has changed anything since `refresh`. Otherwise the name is now this account's.
  bool claim(const Account& account) { return store_.claim({account}); }
  // Renumbers any account that would own what is the scenario's. Until it returns true, nobody may log in.
  bool vacate_reserved_players();

  const std::map<Player, Account>& accounts() const { return accounts_; }
  const Account* find(Player player) const;
  const Account* named(std::string_view name) const { return find(names_.find(name)); }
  const NameIndex& names() const { return names_; }
  // What others see the player called.
  std::string display_name(Player player) const;
  bool is_seat(Player player) const { return player <= seats_.scripted; }

  // Takes a scenario's seat that nobody has had, then one that a guest has left, and only then a new number.
  // Null if there is no room, or if another gateway has changed anything since `refresh`. It spends the invite.
  const Account* create_account(std::string name, std::string password_hash, size_t most_accounts,
                                std::string_view invite = {}, const std::string& address = {});
  bool has_room(size_t most_accounts) const { return next_player(most_accounts) != 0; }
  // The accounts that each address has made.
  const net::AddressCounts& origins() const { return origins_; }
  void update(Account account);
  // After a login. An empty address is not kept.
  void note_address(Player player, const std::string& address);
  // Revokes the player's other tokens too. False if another gateway has changed anything since `refresh`.
  bool change_password(Player player, std::string password_hash, std::string_view kept_token);
  void erase(Player player);

  std::string issue_token(Player player);
  // Null if the token is unknown or has expired. Using a token renews it.
  const Account* redeem_token(std::string_view token);
  void revoke_token(std::string_view token);
  void revoke_tokens(Player player);
  // Forgets expired tokens, and absent guests who have no other way back in.
  void sweep();

  std::string issue_invite();
  bool has_invite(std::string_view code) const;
  size_t invites() const { return invites_.size(); }

  const NetworkBans& network_bans() const { return network_bans_; }
  void ban_network(const net::AddressRange& range, std::string reason) {
    commit_change(NetworkBan{range.text(), std::move(reason)});
  }
  void unban_network(const net::AddressRange& range) { commit_change(NetworkUnbanned{range.text()}); }

  static constexpr size_t audit_entries_listed = 1000;
  void audit(std::string action);
  // The latest entries, oldest first.
  const std::deque<AuditEntry>& audit_log() const { return audit_log_; }

  // Each `enter` is followed by one `leave`.
  void enter(Player player);
  void leave(Player player);
  uint32_t connections_of(Player player) const;
  size_t players_online() const { return connections_.size(); }

  // Calls back from `deliver` once every change so far is on disk.
  void when_durable(std::function<void()> done);
  void deliver();
  bool is_writing() const { return store_.durable_changes() != store_.changes(); }
  // Why changes are not reaching the disk. Empty when they are.
  std::string write_error() const { return store_.trouble(); }

 private:
  // Zero if there is no room.
  Player next_player(size_t most_accounts) const;
  bool is_in_use(Player player) const { return connections_.contains(player) || store_.is_in_use_elsewhere(player); }
  void commit_change(AccountChange change);
  void apply_remote_changes();
  void apply(AccountChange change);
  void index_account(Account account);
  void unindex_account(Player player);
  void erase_token(const std::string& digest);
  void update_seat_availability(Player player);

  Seats seats_;
  ReservedPlayers reserved_;
  const Clock& clock_;
  AccountFile file_;
  AccountStore& store_;
  Player last_player_ = 0;
  std::map<Player, Account> accounts_;
  NameIndex names_;
  net::AddressCounts origins_;
  NetworkBans network_bans_;
  TokenTable tokens_;
  std::set<std::string> invites_;
  std::deque<AuditEntry> audit_log_;
  std::map<Player, uint32_t> connections_;
  std::set<Player> unused_seats_;
  std::set<Player> abandoned_seats_;
  std::deque<std::pair<uint64_t, std::function<void()>>> awaiting_disk_;
};

}  // namespace myriad
