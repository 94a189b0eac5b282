// accounts.db. It is read once, when opened. Changes are written in order and in batches by a thread of its own,
// which keeps trying while the disk fails; no call here waits for it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/entity.h"

namespace myriad {

class Database;

inline constexpr std::string_view accounts_file_name = "accounts.db";

struct Account {
  Player player = 0;
  std::string name = {};
  std::string password_hash = {};
  bool muted = false;
  bool banned = false;
  std::string ban_reason = {};
  std::vector<Player> blocked = {};  // In ascending order.

  bool is_guest() const { return name.empty(); }
};

// Times are in seconds since 1970.
struct Token {
  std::string digest;
  Player player = 0;
  int64_t expires_at = 0;
};

struct AuditEntry {
  int64_t at = 0;
  std::string action;
};

struct AccountRecords {
  Player last_player = 0;
  std::vector<Account> accounts;
  std::vector<Token> tokens;
  std::vector<std::string> invites;  // Their digests.
  std::vector<AuditEntry> audit_log;
};

// Reads the file without changing it, even while it is in use. Throws a Refusal wherever a start would.
AccountRecords read_account_file(const std::filesystem::path& path);

class AccountFile {
 public:
  static constexpr size_t audit_entries_read = 1000;

  // With an empty path nothing is kept, and every change counts as durable at once. Throws a Refusal.
  explicit AccountFile(const std::filesystem::path& path);
  // Makes one last try to write what is waiting.
  ~AccountFile();

  AccountRecords take_records() { return std::move(records_); }

  void put(const Account& account);
  void put(const Token& token);
  void put(const AuditEntry& entry);
  void put_invite(const std::string& digest);
  void erase_account(Player player);
  void erase_token(const std::string& digest);
  void erase_invite(const std::string& digest);
  void set_last_player(Player player);
  // The changes since the last call will reach the disk all together or not at all.
  void commit();

  // How many changes have been made, and how many of those cannot be lost any more.
  uint64_t changes() const { return changes_; }
  uint64_t durable_changes() const;
  // Why the last write failed. Empty if it did not.
  std::string trouble() const;

 private:
  using Change = std::function<void(Database&)>;
  class Writer;

  void note(Change change);

  AccountRecords records_;
  std::vector<Change> uncommitted_;
  uint64_t changes_ = 0;
  std::unique_ptr<Writer> writer_;
};

}  // namespace myriad
