// SQLite with owners and exceptions. A commit that returns has been synced, and every error names its file.
// A Database and its Statements belong to one thread at a time.
#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/refusal.h"

struct sqlite3;
struct sqlite3_stmt;

namespace myriad {

class DatabaseError : public Refusal {
 public:
  DatabaseError(const std::string& message, int result) : Refusal(message), code(result) {}
  int code;  // SQLite's extended result code.
};

class Statement {
 public:
  // Starts afresh with these values for ?1, ?2...: integers (64 unsigned bits are kept), text, bytes or nullptr.
  template <class... Values>
  Statement& with(const Values&... values) {
    reset();
    [[maybe_unused]] int index = 0;
    (bind(++index, values), ...);
    return *this;
  }
  // Moves to the next row. Until it has returned false, or reset() is called, the statement holds a read open.
  bool next();
  void run();
  void reset();

  // Columns count from 0. Views last until the next row.
  int64_t integer(int column) const;
  std::string_view text(int column) const;
  std::span<const uint8_t> blob(int column) const;
  bool is_null(int column) const;

 private:
  friend class Database;
  Statement(sqlite3* connection, std::string_view sql);

  template <std::integral Integer>
  void bind(int index, Integer value) {
    bind_integer(index, static_cast<int64_t>(value));
  }
  void bind_integer(int index, int64_t value);
  void bind(int index, std::string_view text);
  void bind(int index, std::span<const uint8_t> bytes);
  void bind(int index, std::nullptr_t);

  sqlite3* connection_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

class Database {
 public:
  enum class Mode { create, write, read };

  // Opening changes nothing in the file. ":memory:" is a database that lasts as long as this object.
  explicit Database(const std::filesystem::path& file, Mode mode = Mode::create);

  // The format version of a file of this kind, or 0 for an empty one. Refuses another kind, or a newer version.
  int format(int32_t application_id, int newest_version, std::string_view kind);
  // Call this in the transaction that makes or alters the tables.
  void set_format(int32_t application_id, int version);
  // Lets others read, and take backups, while this connection writes. Call it after format().
  void use_write_ahead_log();

  // Runs any number of statements that take no values.
  void execute(const std::string& sql);
  Statement prepare(std::string_view sql);
  template <class... Values>
  Statement query(std::string_view sql, const Values&... values) {
    Statement statement = prepare(sql);
    statement.with(values...);
    return statement;
  }
  template <class... Values>
  void run(std::string_view sql, const Values&... values) {
    query(sql, values...).run();
  }
  // The first column of the first row; 0 if that is null or there is none.
  template <class... Values>
  int64_t integer(std::string_view sql, const Values&... values) {
    Statement statement = query(sql, values...);
    return statement.next() ? statement.integer(0) : 0;
  }

  int64_t changes() const;
  const std::filesystem::path& file() const { return file_; }
  sqlite3* handle() const { return connection_.get(); }

 private:
  std::filesystem::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

// Rolls back unless committed. One that only reads sees the database as it was at its first query.
class Transaction {
 public:
  enum class Mode { write, read };

  explicit Transaction(Database& database, Mode mode = Mode::write);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  Database& database_;
  bool committed_ = false;
};

}  // namespace myriad
