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
inline constexpr std::string_view account_changes = "accounts-changes";
inline constexpr std::string_view account_sheets = "accounts-sheets";
}  // namespace logs

class DurableLog {
 public:
  // `pause` is called between tries while the logs cannot be reached. It gives up by throwing.
  DurableLog(Link& link, std::function<void()> pause) : link_(link), pause_(std::move(pause)) {}

  Position append(std::string_view log, std::string_view bytes);
  // Empty if another entry has got there first.
  std::optional<Position> append_after(std::string_view log, std::string_view bytes, Position after);
  // These three give `ok` or `absent`.
  Stored first_after(std::string_view log, Position position);
  Stored at(std::string_view log, Position position);
  Stored last(std::string_view log);
  // It may not happen. Entries that were begun before the position can no longer be read.
  void drop_before(std::string_view log, Position position);

 private:
  Stored insist(const std::function<Stored()>& attempt);
  Stored next_written(std::string_view log, Position position);
  Stored last_written(std::string_view log);
  bool stands(std::string_view log, const Stored& entry);
  Stored next_standing(std::string_view log, Position position);
  std::string entry_for(std::string_view log, std::string_view bytes);
  Stored whole(std::string_view log, Stored entry);

  Link& link_;
  std::function<void()> pause_;
};

}  // namespace myriad::cluster
