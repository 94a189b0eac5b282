// What `myriad admin` asks of a running server, and what it is told.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "myriad/schema/describe.h"
#include "myriad/schema/result.h"

namespace myriad {

// In the data directory.
inline constexpr std::string_view admin_socket_name = "admin.sock";
inline constexpr uint32_t most_per_admin_action = 10'000;

// From `delete_account` on, they change the world.
enum class AdminAction : uint8_t {
  players,
  audit,
  bans,
  kick,
  mute,
  unmute,
  ban,
  unban,
  pardon,
  announce,
  invite,
  reset_password,
  delete_account,
  grant,
  remove,
  balance
};

struct AdminRequest {
  AdminAction action = AdminAction::players;
  std::string user = {};    // Who asks, for the audit log.
  std::string player = {};  // A name or a number; for a ban, it may be an address or a range.
  std::string text = {};    // A reason, an announcement, a kind of entity or the name of a file.
  std::string file = {};    // That file's contents.
  uint32_t count = 1;
  std::vector<Point> at = {};  // One point, or none for beside the player's own.
  std::vector<Id> entities = {};

  static void describe(Describe<AdminRequest>& request);
};

struct AdminReply {
  struct Row {
    Id player = Id::none;
    std::string name;
    bool muted = false;
    bool banned = false;
    std::vector<std::string> addresses;  // One for each connection to this gateway.
    bool online = false;                 // On any gateway.

    static void describe(Describe<Row>& row);
  };
  struct Entry {
    int64_t at = 0;
    std::string action;

    static void describe(Describe<Entry>& entry);
  };
  struct Ban {
    std::string network;
    std::string reason;

    static void describe(Describe<Ban>& ban);
  };

  bool refused = false;
  std::string message = {};
  std::vector<std::string> secrets = {};  // Invite codes, or a password. They are shown once, and never logged.
  std::vector<Id> entities = {};
  std::vector<Row> players = {};
  std::vector<Entry> audit = {};
  std::vector<Ban> networks = {};

  static void describe(Describe<AdminReply>& reply);
};

std::string admin_frame(const Value& message);
Result<Value> read_admin_frame(const Type& type, std::string_view frame);

}  // namespace myriad
