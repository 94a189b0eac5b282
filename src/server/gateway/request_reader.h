// Decodes frames of either protocol, and holds each connection to its limits on bytes and requests.
#pragma once

#include "server/gateway/request_router.h"
#include "server/handlers/command_handler.h"

namespace myriad {

class RequestReader {
 public:
  // A camera, controls and acks, each 30 times a second, and some to spare.
  static constexpr uint32_t frequent_per_second = 120;

  RequestReader(const SessionContext& context, RequestRouter& router, CommandHandler& commands);

  // Routes the request in a text or binary event, or else refuses it or closes the connection.
  void read(Session& session, const net::Event& event);

 private:
  struct Rates {
    explicit Rates(const Limits& limits);

    TokenBucket bytes;
    TokenBucket requests;
    TokenBucket frequent;
  };

  SessionContext context_;
  RequestRouter& router_;
  CommandHandler& commands_;
  uint64_t rules_hash_;
  PerSession<Rates> rates_;
};

}  // namespace myriad
