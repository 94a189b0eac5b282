// What all of a server's rooms share.
#pragma once

#include "server/accounts/account_registry.h"
#include "server/match/crash_guard.h"
#include "server/match/lobby_options.h"
#include "server/session/slow_clients.h"

namespace myriad {

struct RoomContext : SessionContext {
  const AccountRegistry& registry;
  SlowClients& slow_clients;
  LobbyOptions options;
  const CrashGuard* guard = nullptr;  // The Lobby's.
};

}  // namespace myriad
