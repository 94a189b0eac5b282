// The flag that opens a server's monitor, and the password and page that go with it.
#pragma once

#include <string>

#include "cli/command.h"
#include "net/web_server.h"

namespace myriad::cli {

struct MonitorFlags {
  std::string password_file;

  Flag declare();
  // Empty without the flag. A file that is missing is made, with a random password that only its owner can read.
  std::string password() const;
  // Adds the monitor's page and subprotocol, if it was asked for. Call once `page_directory` is set.
  void offer(net::WebServerOptions& web) const;
};

}  // namespace myriad::cli
