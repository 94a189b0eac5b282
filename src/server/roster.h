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

#include "server/clock.h"
#include "server/config.h"
#include "sim/world.h"
#include "store/account_file.h"

namespace myriad {

class Roster {
 public:
  static constexpr size_t most_tokens_per_player = 16;
  static constexpr size_t most_invites = 100'000;

  // With no file, accounts last as long as the process. Throws a Refusal if the file cannot be used.
  Roster(const World& world, const Clock& clock, const AccountRules& rules, const std::filesystem::path& file,
         AccountStore* shared = nullptr);

  // Called before an account is banned or erased through another gateway.
  std::function<void(Player, const std::string& reason)> on_shut_out = [](Player, const std::string&) {};
  // Likewise for a token, given its digest, and for those that a change of password revokes.
  std::function<void(Player, const std::string& digest)> on_revoked = [](Player, const std::string&) {};
  // Brings in what other gateways have changed. False if that cannot be done just now.
  bool refresh();
  // False if another gateway has changed anything since `refresh`. Otherwise the name is now this account's.
  bool claim(const Account& account) { return store_.claim({account}); }

  const std::map<Player, Account>& accounts() const { return accounts_; }
  const Account* find(Player player) const;
  // Whatever the case of its ASCII letters.
  const Account* named(std::string_view name) const;
  // What others see the player called.
  std::string title_of(Player player) const;
  bool is_seat(Player player) const { return player <= seats_.scripted; }

  // Takes a scenario's seat that nobody has had, then one that a guest has left, and only then a new number.
  // Null if there is no room, or if another gateway has changed anything since `refresh`. It spends the invite.
  const Account* enrol(std::string name, std::string password_hash, size_t most_accounts, std::string_view invite = {});
  bool has_room(size_t most_accounts) const { return next_player(most_accounts) != 0; }
  void update(Account account);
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
  std::string trouble() const { return store_.trouble(); }

 private:
  // Zero if there is no room.
  Player next_player(size_t most_accounts) const;
  bool is_in_use(Player player) const { return connections_.contains(player) || store_.is_in_use_elsewhere(player); }
  void make(AccountChange change);
  void hear_news();
  void apply(AccountChange change);
  void remember(Account account);
  void forget_token(const std::string& digest);
  void review_seat(Player player);
  int64_t expiry_from_now() const;

  Seats seats_;
  const Clock& clock_;
  std::chrono::seconds token_life_;
  AccountFile file_;
  AccountStore& store_;
  Player last_player_ = 0;
  std::map<Player, Account> accounts_;
  std::map<std::string, Player> names_;
  std::map<std::string, Token> tokens_;
  std::set<std::pair<Player, std::string>> tokens_by_player_;
  std::set<std::string> invites_;
  std::deque<AuditEntry> audit_log_;
  std::map<Player, uint32_t> connections_;
  std::set<Player> unused_seats_;
  std::set<Player> abandoned_seats_;
  std::deque<std::pair<uint64_t, std::function<void()>>> awaiting_disk_;
};

}  // namespace myriad
