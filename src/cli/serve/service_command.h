// `prepare-service`: what a service that has no rights of its own needs root to do, before a start or a reload.
#pragma once

#include <filesystem>

#include "cli/command.h"
#include "server/config.h"

namespace myriad::cli {

Command prepare_service_command();
// Points the configuration at the copies that the command left in `secrets`.
void use_copies_in(const std::filesystem::path& secrets, NetworkConfig& network);

}  // namespace myriad::cli
