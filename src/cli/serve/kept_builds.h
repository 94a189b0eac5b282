// Keeps the running build in the data folder, for as long as a journal or a recording there needs it.
#pragma once

#include <filesystem>

#include "myriad/game.h"
#include "net/web_server.h"

namespace myriad::cli {

// Call it before the first tick is journaled. It also offers each kept build's WebAssembly to the page, as
// /rules/HASH.wasm. It does nothing without a data folder. Throws a Refusal.
void keep_this_build(const std::filesystem::path& data, const Game& game, net::WebServerOptions& web);

}  // namespace myriad::cli
