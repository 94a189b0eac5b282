#include "store/accounts/account_file.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <iterator>
#include <mutex>
#include <thread>

#include "base/text.h"
#include "store/sqlite/sqlite.h"

namespace myriad {
namespace {

constexpr int32_t accounts_application_id = 0x4D594143;  // "MYAC"
constexpr int first_released_format = 3;
constexpr std::chrono::milliseconds accounts_retry_delay{500};

constexpr const char* account_tables = R"(
  CREATE TABLE accounts (player INTEGER PRIMARY KEY, name TEXT NOT NULL, password_hash TEXT NOT NULL,
                         muted INTEGER NOT NULL, banned INTEGER NOT NULL, ban_reason TEXT NOT NULL,
                         standing INTEGER NOT NULL DEFAULT 0);
  CREATE TABLE tokens (digest TEXT PRIMARY KEY, player INTEGER NOT NULL, expires_at INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE invites (digest TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE audit (entry INTEGER PRIMARY KEY, at INTEGER NOT NULL, action TEXT NOT NULL);
  CREATE TABLE counters (last_player INTEGER NOT NULL);
  INSERT INTO counters VALUES (0);
  CREATE TABLE blocks (player INTEGER NOT NULL, blocked INTEGER NOT NULL, PRIMARY KEY (player, blocked)) WITHOUT ROWID;
)";

// Since format 4.
constexpr const char* networks_and_uptime = R"(
  ALTER TABLE accounts ADD COLUMN origin TEXT NOT NULL DEFAULT '';
  ALTER TABLE accounts ADD COLUMN addresses TEXT NOT NULL DEFAULT '';
  ALTER TABLE accounts ADD COLUMN former_player INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE tokens ADD COLUMN uptime_when_used INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE counters ADD COLUMN uptime INTEGER NOT NULL DEFAULT 0;
  CREATE TABLE network_bans (network TEXT PRIMARY KEY, reason TEXT NOT NULL) WITHOUT ROWID;
)";

// Zero for a file that has no tables yet.
int accounts_format_of(Database& database) {
  const int format = database.format(accounts_application_id, accounts_format_version, "Myriad's accounts");
  if (format == 0 || format >= first_released_format) return format;
  throw Refusal(fmt::format("{}: it is in format {}, which no release wrote", database.file().string(), format));
}

Database open_accounts(const std::filesystem::path& path) {
  // It holds password hashes. SQLite gives its own files beside it the same mode, and reports any failure.
  const int created = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (created >= 0) ::close(created);
  Database database(path);
  if (const int format = accounts_format_of(database); format < accounts_format_version) {
    Transaction transaction(database);
    if (format == 0) database.execute(account_tables);
    database.execute(networks_and_uptime);
    database.set_format(accounts_application_id, accounts_format_version);
    transaction.commit();
  }
  database.use_write_ahead_log();
  database.execute("PRAGMA secure_delete = ON");
  return database;
}

AccountRecords read_accounts(Database& database) {
  const auto player_in = [&](int64_t number) {
    if (number >= 0 && number <= last_player) return static_cast<Player>(number);
    throw Refusal(database.file().string() + ": the file is damaged: there can be no player " + std::to_string(number));
  };
  AccountRecords records;
  records.last_player = player_in(database.integer("SELECT last_player FROM counters"));
  for (Statement row = database.query(
           "SELECT player, name, password_hash, muted, banned, ban_reason, standing FROM accounts ORDER BY player");
       row.next();) {
    records.accounts.push_back({player_in(row.integer(0)), std::string(row.text(1)), std::string(row.text(2)),
                                row.integer(3) != 0, row.integer(4) != 0, std::string(row.text(5))});
    records.accounts.back().reputation =
        static_cast<int32_t>(std::clamp<int64_t>(row.integer(6), Account::caught_lying, INT32_MAX));
    records.last_player = std::max(records.last_player, records.accounts.back().player);
  }
  for (Statement row = database.query("SELECT player, blocked FROM blocks ORDER BY player, blocked"); row.next();) {
    for (Account& account : std::ranges::equal_range(records.accounts, player_in(row.integer(0)), {}, &Account::player))
      account.blocked.push_back(player_in(row.integer(1)));
  }
  const bool has_uptime = accounts_format_of(database) >= 4;
  if (has_uptime) {
    for (Statement row = database.query("SELECT player, origin, addresses, former_player FROM accounts"); row.next();) {
      Account& account = *std::ranges::lower_bound(records.accounts, player_in(row.integer(0)), {}, &Account::player);
      account.origin = row.text(1);
      for (const std::string_view address : words_of(row.text(2), SIZE_MAX)) account.addresses.emplace_back(address);
      account.former_player = player_in(row.integer(3));
    }
    for (Statement row = database.query("SELECT network, reason FROM network_bans"); row.next();)
      records.network_bans.push_back({std::string(row.text(0)), std::string(row.text(1))});
    records.uptime = database.integer("SELECT uptime FROM counters");
  }
  for (Statement row = database.query(has_uptime ? "SELECT digest, player, expires_at, uptime_when_used FROM tokens"
                                                 : "SELECT digest, player, expires_at, 0 FROM tokens");
       row.next();) {
    records.tokens.push_back({std::string(row.text(0)), player_in(row.integer(1)), row.integer(2), row.integer(3)});
  }
  for (Statement row = database.query("SELECT digest FROM invites"); row.next();)
    records.invites.emplace_back(row.text(0));
  for (Statement row = database.query("SELECT at, action FROM audit ORDER BY entry"); row.next();) {
    records.audit_log.push_back({row.integer(0), std::string(row.text(1))});
  }
  return records;
}

void keep(Database& database, const Account& account) {
  database.run("REPLACE INTO accounts VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)", account.player, account.name,
               account.password_hash, account.muted, account.banned, account.ban_reason, account.reputation,
               account.origin, fmt::format("{}", fmt::join(account.addresses, " ")), account.former_player);
  database.run("DELETE FROM blocks WHERE player = ?1", account.player);
  for (const Player blocked : account.blocked)
    database.run("INSERT INTO blocks VALUES (?1, ?2)", account.player, blocked);
}

void keep(Database& database, const Token& token) {
  database.run("REPLACE INTO tokens VALUES (?1, ?2, ?3, ?4)", token.digest, token.player, token.expires_at,
               token.uptime_when_used);
}

void keep(Database& database, const AuditEntry& entry) {
  database.run("INSERT INTO audit (at, action) VALUES (?1, ?2)", entry.at, entry.action);
}

void keep(Database& database, const InviteIssued& invite) {
  database.run("REPLACE INTO invites VALUES (?1)", invite.digest);
}

void keep(Database& database, const InviteSpent& invite) {
  database.run("DELETE FROM invites WHERE digest = ?1", invite.digest);
}

void keep(Database& database, const TokenErased& token) {
  database.run("DELETE FROM tokens WHERE digest = ?1", token.digest);
}

void keep(Database& database, const AccountErased& account) {
  database.run("DELETE FROM accounts WHERE player = ?1", account.player);
  database.run("DELETE FROM blocks WHERE player = ?1", account.player);
}

void keep(Database& database, const NumberTaken& number) {
  database.run("UPDATE counters SET last_player = ?1", number.player);
}

void keep(Database& database, const NetworkBan& ban) {
  database.run("REPLACE INTO network_bans VALUES (?1, ?2)", ban.range, ban.reason);
}

void keep(Database& database, const NetworkUnbanned& ban) {
  database.run("DELETE FROM network_bans WHERE network = ?1", ban.range);
}

void keep(Database& database, const UptimeReached& uptime) {
  database.run("UPDATE counters SET uptime = ?1", uptime.seconds);
}

}  // namespace

AccountRecords read_account_file(const std::filesystem::path& path) {
  Database database(path, Database::Mode::read);
  const Transaction moment(database, Transaction::Mode::read);
  return accounts_format_of(database) != 0 ? read_accounts(database) : AccountRecords();
}

class AccountFile::Writer {
 public:
  explicit Writer(Database database)
      : database_(std::move(database)), thread_([this](const std::stop_token& stop) { work(stop); }) {}

  void add(std::vector<AccountChange> changes) {
    const std::scoped_lock lock(mutex_);
    std::ranges::move(changes, std::back_inserter(waiting_));
    arrival_.notify_one();
  }
  uint64_t written() const { return written_; }
  std::string trouble() const {
    const std::scoped_lock lock(mutex_);
    return trouble_;
  }

 private:
  void work(const std::stop_token& stop) {
    std::vector<AccountChange> batch;
    std::unique_lock lock(mutex_);
    for (bool last_try = false; !last_try;) {
      if (batch.empty()) {
        arrival_.wait(lock, stop, [this] { return !waiting_.empty(); });
      } else {
        arrival_.wait_for(lock, stop, accounts_retry_delay, [] { return false; });
      }
      last_try = stop.stop_requested();
      std::ranges::move(std::exchange(waiting_, {}), std::back_inserter(batch));
      lock.unlock();
      std::string trouble = write(batch);
      lock.lock();
      trouble_ = std::move(trouble);
      if (trouble_.empty()) written_ += std::exchange(batch, {}).size();
    }
  }

  std::string write(const std::vector<AccountChange>& batch) {
    if (batch.empty()) return "";
    try {
      Transaction transaction(database_);
      for (const AccountChange& change : batch)
        std::visit([this](const auto& plain) { keep(database_, plain); }, change);
      transaction.commit();
      return "";
    } catch (const DatabaseError& error) {
      return error.what();
    }
  }

  Database database_;
  mutable std::mutex mutex_;
  std::condition_variable_any arrival_;
  std::vector<AccountChange> waiting_;
  std::string trouble_;
  std::atomic<uint64_t> written_ = 0;
  std::jthread thread_;
};

AccountFile::AccountFile(const std::filesystem::path& path) {
  if (path.empty()) return;
  Database database = open_accounts(path);
  records_ = read_accounts(database);
  writer_ = std::make_unique<Writer>(std::move(database));
}

AccountFile::~AccountFile() { commit(); }

void AccountFile::note(AccountChange change) {
  ++changes_;
  if (writer_) uncommitted_.push_back(std::move(change));
}

void AccountFile::commit() {
  if (!uncommitted_.empty()) writer_->add(std::exchange(uncommitted_, {}));
}

uint64_t AccountFile::durable_changes() const { return writer_ ? writer_->written() : changes_; }

std::string AccountFile::trouble() const { return writer_ ? writer_->trouble() : ""; }

}  // namespace myriad
