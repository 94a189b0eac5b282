// accounts.db. It is read once, when opened. Changes are written in order and in batches by a thread of its own,
// which keeps trying while the disk fails; no call here waits for it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "store/accounts/account_store.h"

namespace myriad {

inline constexpr std::string_view accounts_file_name = "accounts.db";
inline constexpr int accounts_format_version = 4;

// Reads the file without changing it, even while it is in use. Throws a Refusal wherever a start would.
AccountRecords read_account_file(const std::filesystem::path& path);

class AccountFile : public AccountStore {
 public:
  // With an empty path nothing is kept, and every change counts as durable at once. Throws a Refusal.
  explicit AccountFile(const std::filesystem::path& path);
  // Makes one last try to write what is waiting.
  ~AccountFile() override;

  AccountRecords take_records() override { return std::move(records_); }
  void note(AccountChange change) override;
  void commit() final;
  uint64_t changes() const override { return changes_; }
  uint64_t durable_changes() const override;
  std::string trouble() const override;

 private:
  class Writer;

  AccountRecords records_;
  std::vector<AccountChange> uncommitted_;
  uint64_t changes_ = 0;
  std::unique_ptr<Writer> writer_;
};

}  // namespace myriad
