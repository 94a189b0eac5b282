// What a client and a server say to each other besides commands and ticks. Each has a binary and a JSON form.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/session/chat.h"

namespace myriad::protocol {

inline constexpr std::string_view binary_subprotocol = "myriad.bits";
inline constexpr std::string_view json_subprotocol = "myriad.json";
inline constexpr uint32_t version = 2;
inline constexpr size_t most_known_regions = 4096;
inline constexpr size_t most_text_bytes = 1024;
inline constexpr size_t most_password_bytes = 1024;
inline constexpr size_t most_account_name_bytes = 64;
// Another spelling of a name may be longer than the one that is stored.
inline constexpr size_t most_typed_name_bytes = 256;

// A command of the game's, or a request: below, in lobby.h or in chat.h.
// A reply names it by its id; zero means none.
struct Request {
  uint64_t id = 0;
  Value body;
};

// One of the replies below, or a notice of the game's.
struct Reply {
  uint64_t reply_to = 0;
  Value body;
};

// By name and password, by the token of an earlier welcome, or with neither as a guest.
struct Login {
  std::string name;
  std::string password;
  bool create = false;
  std::string token;
  std::vector<uint64_t> rules;  // From a binary client: `rules_hash` of each game that it can run.
  std::string invite;           // For a new player, where sign-up is by invitation.
  // A random number that the client keeps across connections, while its commands' ids keep rising. With one, a
  // command that is sent again is applied once.
  uint64_t client = 0;
  std::string ticket;     // For the game, which may place a newcomer by it.
  bool lobby = false;     // To stay out of the world.
  std::string room;       // The code of one to join at once.
  bool streamed = false;  // To be sent everything that it sees, and run no rules, whatever the server's default.

  static void describe(Describe<Login>& login);
};

// Gives a guest a name and a password.
struct Register {
  std::string name;
  std::string password;

  static void describe(Describe<Register>& request);
};

// Also revokes the player's tokens, but for this connection's. The answer is `Done`.
struct ChangePassword {
  std::string password;
  std::string new_password;

  static void describe(Describe<ChangePassword>& request);
};

// Revokes this connection's token. The answer is a dismissal.
struct LogOut {
  static void describe(Describe<LogOut>& request) { request.name("logout"); }
};

// Asks for everything that the player can see. JSON only.
struct LookAround {
  static void describe(Describe<LookAround>& look) { look.name("look"); }
};

// These regions, named by their corners, failed a checksum. None means all. Binary only.
struct Resend {
  std::vector<Point> regions;

  static void describe(Describe<Resend>& resend);
};

enum class Location : uint8_t { world, lobby, room };

struct Welcome {
  Id player = Id::none;
  Tick tick = 0;
  std::string token;
  std::string name;  // Empty for a guest.
  bool muted = false;
  Location place = Location::world;

  static void describe(Describe<Welcome>& welcome);
};

struct Registered {
  std::string name;

  static void describe(Describe<Registered>& registered);
};

// The command lands on this tick.
struct Accepted {
  Tick tick = 0;

  static void describe(Describe<Accepted>& accepted);
};

struct Refused {
  std::string reason;
  bool stale = false;    // The client's rules are not the server's.
  bool retry = false;    // It met a limit, and may succeed later.
  bool expired = false;  // The login's token is of no more use.

  static void describe(Describe<Refused>& refused);
};

// From the operator, to everyone.
struct Announcement {
  std::string text;

  static void describe(Describe<Announcement>& announcement);
};

// The world is running at this share of its proper speed, or is paused at 0. Sent when it changes; it starts at 100.
struct Dilation {
  uint8_t percent = 100;

  static void describe(Describe<Dilation>& dilation);
};

// The connection is about to close, and the client should not come back by itself.
struct Dismissed {
  std::string reason;

  static void describe(Describe<Dismissed>& dismissed);
};

// Each list ends with the game's own: its commands, and its messages, any of which may be a notice.
std::vector<const Type*> request_types(const Game* game);
std::vector<const Type*> reply_types(const Game* game);

// Equal for two builds that can predict each other.
uint64_t rules_hash(const Game& game);

}  // namespace myriad::protocol
