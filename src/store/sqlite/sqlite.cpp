#include "store/sqlite/sqlite.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <system_error>

namespace myriad {
namespace {

constexpr int busy_timeout_ms = 5000;
constexpr int kept_log_bytes = 16 << 20;

[[noreturn]] void throw_database_error(sqlite3* connection, std::string_view file) {
  const int code = sqlite3_extended_errcode(connection);
  std::string cause = sqlite3_errmsg(connection);
  const int system_error = sqlite3_system_errno(connection);
  switch (code & 0xff) {
    case SQLITE_FULL:
      cause = "the disk is full";
      break;
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      cause = fmt::format("the file is damaged ({}); `myriad backup restore` brings back a backup", cause);
      break;
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      if (system_error != 0) cause += fmt::format(" ({})", std::generic_category().message(system_error));
      break;
    default:
      break;
  }
  throw DatabaseError(fmt::format("{}: {}", file, cause), code);
}

void expect_ok(sqlite3* connection, int result) {
  if (result == SQLITE_OK) return;
  const char* file = sqlite3_db_filename(connection, "main");
  throw_database_error(connection, file != nullptr && *file != 0 ? file : "the database in memory");
}

}  // namespace

Statement::Statement(sqlite3* connection, std::string_view sql)
    : connection_(connection), statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  expect_ok(connection, sqlite3_prepare_v2(connection, sql.data(), static_cast<int>(sql.size()), &prepared, nullptr));
  statement_.reset(prepared);
}

bool Statement::next() {
  const int result = sqlite3_step(statement_.get());
  if (result != SQLITE_ROW && result != SQLITE_DONE) expect_ok(connection_, result);
  return result == SQLITE_ROW;
}

void Statement::run() {
  while (next()) {
  }
}

void Statement::reset() { sqlite3_reset(statement_.get()); }

int64_t Statement::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }

std::string_view Statement::text(int column) const {
  const std::span<const uint8_t> bytes = blob(column);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::span<const uint8_t> Statement::blob(int column) const {
  const auto* bytes = static_cast<const uint8_t*>(sqlite3_column_blob(statement_.get(), column));
  return {bytes, static_cast<size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

bool Statement::is_null(int column) const { return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL; }

void Statement::bind_integer(int index, int64_t value) {
  expect_ok(connection_, sqlite3_bind_int64(statement_.get(), index, value));
}

// SQLite takes a null pointer for NULL, and an empty view may have one.
void Statement::bind(int index, std::string_view text) {
  expect_ok(connection_, sqlite3_bind_text64(statement_.get(), index, text.empty() ? "" : text.data(), text.size(),
                                             SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(int index, std::span<const uint8_t> bytes) {
  const void* start = bytes.empty() ? static_cast<const void*>("") : bytes.data();
  expect_ok(connection_, sqlite3_bind_blob64(statement_.get(), index, start, bytes.size(), SQLITE_TRANSIENT));
}

void Statement::bind(int index, std::nullptr_t) { expect_ok(connection_, sqlite3_bind_null(statement_.get(), index)); }

Database::Database(const std::filesystem::path& file, Mode mode) : file_(file), connection_(nullptr, sqlite3_close_v2) {
  int flags = SQLITE_OPEN_NOMUTEX | (mode == Mode::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE);
  if (mode == Mode::create) flags |= SQLITE_OPEN_CREATE;
  sqlite3* opened = nullptr;
  // Absolute, so that a name that starts with "file:" is not read as a URI.
  const std::filesystem::path name = file == ":memory:" ? file : std::filesystem::absolute(file);
  const int result = sqlite3_open_v2(name.c_str(), &opened, flags, nullptr);
  connection_.reset(opened);
  if (result != SQLITE_OK) throw_database_error(opened, file.string());
  sqlite3_busy_timeout(opened, busy_timeout_ms);
  execute("PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON");
}

int Database::format(int32_t application_id, int newest_version, std::string_view kind) {
  if (integer("SELECT count(*) FROM sqlite_schema") == 0) return 0;
  const auto version = static_cast<int>(integer("PRAGMA user_version"));
  if (integer("PRAGMA application_id") != application_id || version < 1) {
    throw Refusal(fmt::format("{}: this database does not hold {}", file_.string(), kind));
  }
  if (version > newest_version) {
    throw Refusal(fmt::format("{}: written in format {}, but this build reads up to format {}; use a newer build",
                              file_.string(), version, newest_version));
  }
  return version;
}

void Database::set_format(int32_t application_id, int version) {
  execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, version));
}

void Database::use_write_ahead_log() {
  execute(fmt::format("PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = {}", kept_log_bytes));
}

void Database::execute(const std::string& sql) {
  expect_ok(handle(), sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr));
}

Statement Database::prepare(std::string_view sql) { return {handle(), sql}; }

int64_t Database::changes() const { return sqlite3_changes64(handle()); }

Transaction::Transaction(Database& database, Mode mode) : database_(database) {
  database.execute(mode == Mode::write ? "BEGIN IMMEDIATE" : "BEGIN");
}

Transaction::~Transaction() {
  // Some errors have rolled back already, and then this fails harmlessly.
  if (!committed_) sqlite3_exec(database_.handle(), "ROLLBACK", nullptr, nullptr, nullptr);
}

void Transaction::commit() {
  database_.execute("COMMIT");
  committed_ = true;
}

}  // namespace myriad
