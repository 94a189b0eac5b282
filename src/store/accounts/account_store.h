// Where accounts are kept: a file, or a log that the gateways of a cluster share.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "myriad/schema/describe.h"
#include "myriad/sim/entity.h"

namespace myriad {

struct Account {
  static constexpr int32_t caught_lying = -1;

  Player player = 0;
  std::string name = {};
  std::string password_hash = {};
  bool muted = false;
  bool banned = false;
  std::string ban_reason = {};
  std::vector<Player> blocked = {};  // In ascending order.
  int32_t reputation = 0;            // As a helper with jobs: its right answers, or `caught_lying`.
  // Each address is an IPv4 one or an IPv6 /64. Those that are exempt from limits are not kept.
  std::string origin = {};                  // Where it was made.
  std::vector<std::string> addresses = {};  // Where it has logged in lately, if it has a password.
  Player former_player = 0;                 // Its number in older replays, if it has had to take another.

  bool is_guest() const { return name.empty(); }
  std::string ban_notice() const { return "this account is banned" + (ban_reason.empty() ? "" : ": " + ban_reason); }

  static void describe(Describe<Account>& account) {
    account.field("player", &Account::player);
    account.field("name", &Account::name);
    account.field("password_hash", &Account::password_hash);
    account.field("muted", &Account::muted);
    account.field("banned", &Account::banned);
    account.field("ban_reason", &Account::ban_reason);
    account.field("blocked", &Account::blocked);
    account.field("reputation", &Account::reputation);
    account.field("origin", &Account::origin).since(2);
    account.field("addresses", &Account::addresses).since(2);
    account.field("former_player", &Account::former_player).since(2);
  }
};

// Uptime is the seconds for which these accounts have been served. Other times are in seconds since 1970.
struct Token {
  std::string digest;
  Player player = 0;
  int64_t expires_at = 0;
  int64_t uptime_when_used = 0;

  static void describe(Describe<Token>& token) {
    token.field("digest", &Token::digest);
    token.field("player", &Token::player);
    token.field("expires_at", &Token::expires_at);
    token.field("uptime_when_used", &Token::uptime_when_used).since(2);
  }
};

struct AuditEntry {
  int64_t at = 0;
  std::string action;

  static void describe(Describe<AuditEntry>& entry) {
    entry.field("at", &AuditEntry::at);
    entry.field("action", &AuditEntry::action);
  }
};

struct NetworkBan {
  std::string range;
  std::string reason;

  static void describe(Describe<NetworkBan>& ban) {
    ban.field("range", &NetworkBan::range);
    ban.field("reason", &NetworkBan::reason);
  }
};

struct AccountRecords {
  Player last_player = 0;
  std::vector<Account> accounts;
  std::vector<Token> tokens;
  std::vector<std::string> invites;  // Their digests.
  std::vector<AuditEntry> audit_log;
  std::vector<NetworkBan> network_bans = {};
  int64_t uptime = 0;
};

struct InviteIssued {
  std::string digest;

  static void describe(Describe<InviteIssued>& change) { change.field("digest", &InviteIssued::digest); }
};

struct InviteSpent {
  std::string digest;

  static void describe(Describe<InviteSpent>& change) { change.field("digest", &InviteSpent::digest); }
};

struct TokenErased {
  std::string digest;

  static void describe(Describe<TokenErased>& change) { change.field("digest", &TokenErased::digest); }
};

struct AccountErased {
  Player player = 0;

  static void describe(Describe<AccountErased>& change) { change.field("player", &AccountErased::player); }
};

struct NumberTaken {
  Player player = 0;

  static void describe(Describe<NumberTaken>& change) { change.field("player", &NumberTaken::player); }
};

struct NetworkUnbanned {
  std::string range;

  static void describe(Describe<NetworkUnbanned>& change) { change.field("range", &NetworkUnbanned::range); }
};

struct UptimeReached {
  int64_t seconds = 0;

  static void describe(Describe<UptimeReached>& change) { change.field("seconds", &UptimeReached::seconds); }
};

// The order of these, and of the fields in their descriptions, is part of a cluster's stored format.
using AccountChange = std::variant<Account, Token, AuditEntry, InviteIssued, InviteSpent, TokenErased, AccountErased,
                                   NumberTaken, NetworkBan, NetworkUnbanned, UptimeReached>;

class AccountStore {
 public:
  virtual ~AccountStore() = default;

  virtual AccountRecords take_records() = 0;
  virtual void note(AccountChange change) = 0;
  // The changes since the last call will be kept all together or not at all.
  virtual void commit() = 0;

  // How many changes have been made, and how many of those cannot be lost any more.
  virtual uint64_t changes() const = 0;
  virtual uint64_t durable_changes() const = 0;
  // Why the last write failed. Empty if it did not.
  virtual std::string trouble() const = 0;

  // The rest matters only when others write too.

  // Fetches all that they have written. False if that cannot be done just now.
  virtual bool refresh() { return true; }
  // What has been fetched or written since the last call, in the order that everyone sees it.
  virtual std::vector<AccountChange> take_news() { return {}; }
  // Writes these at once, unless someone has written since the last refresh.
  virtual bool claim(const std::vector<AccountChange>& /*changes*/) { return true; }
  virtual bool is_in_use_elsewhere(Player /*player*/) const { return false; }
};

}  // namespace myriad
