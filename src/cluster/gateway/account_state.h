// All the accounts of a cluster as of one entry in their log, and the form in which changes to them are stored.
#pragma once

#include <map>
#include <set>
#include <span>

#include "cluster/log/durable_log.h"
#include "store/accounts/account_store.h"

namespace myriad::cluster {

inline constexpr uint32_t account_entry_format_version = 2;

struct AccountEntry {
  uint64_t serial = 0;  // One more than the last, so that a reader can tell when it has missed some.
  uint32_t author = 0;
  LogPosition covers = 0;  // In a snapshot, the position of the entry of that serial.
  std::vector<AccountChange> changes;
  uint32_t format = account_entry_format_version;

  // Leaves out what its format cannot hold.
  std::string write() const;
  // Throws CorruptData, or a Refusal if it is of a later format.
  static AccountEntry read(std::string_view bytes);

  // The changes follow, each after the index of its type.
  static void describe(Describe<AccountEntry>& entry) {
    entry.field("serial", &AccountEntry::serial);
    entry.field("author", &AccountEntry::author);
    entry.field("covers", &AccountEntry::covers);
  }
};

// What would make these records from none.
std::vector<AccountChange> changes_making(const AccountRecords& records);

class AccountState {
 public:
  // The latest that was written, and every change since.
  static AccountState load(DurableLog& durable_log);

  void apply(const AccountEntry& entry, LogPosition at);
  // Writes it whole, and drops what only the snapshot before the last needed.
  void save(DurableLog& durable_log) const;

  AccountRecords records() const;
  Account account_of(Player player) const { return accounts_.contains(player) ? accounts_.at(player) : Account(); }
  bool has_token(const std::string& digest) const { return tokens_.contains(digest); }
  uint64_t serial() const { return serial_; }
  LogPosition position() const { return position_; }
  // The highest of any entry applied.
  uint32_t format() const { return format_; }
  bool is_due_for_saving() const;

 private:
  uint64_t serial_ = 0;
  LogPosition position_ = 0;
  uint32_t format_ = 1;
  Player last_player_ = 0;
  std::map<Player, Account> accounts_;
  std::map<std::string, Token> tokens_;
  std::set<std::string> invites_;
  std::vector<AuditEntry> audit_log_;
  std::map<std::string, std::string> ban_reasons_;
  int64_t uptime_ = 0;
};

}  // namespace myriad::cluster
