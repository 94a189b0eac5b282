// The durable logs, with entries of any size and no uncertain outcomes. The link may let in several entries that all
// claim to follow the same one. Only the first of them stands, and no reader is shown the rest.
#pragma once

#include <functional>
#include <utility>

#include "cluster/transport/link.h"

namespace myriad::cluster {

namespace logs {
inline constexpr std::string_view lease = "lease";
inline constexpr std::string_view manifests = "manifests";
inline constexpr std::string_view pieces = "pieces";
inline constexpr std::string_view journal = "journal";
inline constexpr std::string_view balance_digest = "balance-digest";
inline constexpr std::string_view account_changes = "accounts-changes";
inline constexpr std::string_view account_snapshots = "accounts-sheets";
}  // namespace logs

class DurableLog {
 public:
  // `pause` is called between tries while the logs cannot be reached. It gives up by throwing.
  DurableLog(Link& link, std::function<void()> pause) : link_(link), pause_(std::move(pause)) {}

  LogPosition append(std::string_view log, std::string_view bytes);
  // Empty if another entry has got there first.
  std::optional<LogPosition> append_after(std::string_view log, std::string_view bytes, LogPosition after);
  // These three give `ok` or `absent`.
  LogResult first_after(std::string_view log, LogPosition position);
  LogResult at(std::string_view log, LogPosition position);
  LogResult last(std::string_view log);
  // It may not happen. Entries that were begun before the position can no longer be read.
  void drop_before(std::string_view log, LogPosition position);

 private:
  LogResult insist(const std::function<LogResult()>& attempt);
  LogResult next_written(std::string_view log, LogPosition position);
  LogResult last_written(std::string_view log);
  bool stands(std::string_view log, const LogResult& entry);
  LogResult next_standing(std::string_view log, LogPosition position);
  std::string entry_for(std::string_view log, std::string_view bytes);
  LogResult whole(std::string_view log, LogResult entry);

  Link& link_;
  std::function<void()> pause_;
};

}  // namespace myriad::cluster
