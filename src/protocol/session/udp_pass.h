// How a client that has logged in gets the means to go on over UDP.
#pragma once

#include <cstdint>
#include <string>

#include "myriad/schema/describe.h"

namespace myriad::protocol {

// Binary only.
struct AskUdpPass {
  static void describe(Describe<AskUdpPass>& request) { request.name("ask_udp_pass"); }
};

// Good for one connection, if it is made soon. That connection then logs in like any other.
struct UdpPass {
  uint16_t port = 0;
  uint32_t id = 0;
  std::string key;

  static void describe(Describe<UdpPass>& pass) {
    pass.name("udp_pass");
    pass.field("port", &UdpPass::port);
    pass.field("pass", &UdpPass::id);
    pass.field("key", &UdpPass::key).at_most(64);
  }
};

}  // namespace myriad::protocol
