// The game's commands, for every host: their limits, their replies, and resent ones, which are applied only once.
#pragma once

#include <span>
#include <vector>

#include "server/gateway/request_router.h"
#include "server/handlers/command_history.h"
#include "server/sequencer.h"

namespace myriad {

class CommandHandler {
 public:
  CommandHandler(const SessionContext& context, RequestRouter& router, std::span<const AppliedRequest> recovered);

  // Answers the commands of a tick that has become durable.
  void acknowledge(const SealedTick& sealed);
  // For a request that was refused before it was routed. If it is a command, a resend gets the same answer.
  void record_refusal(const Session& session, const protocol::Request& request, const Value& refused);
  // Refuses a command that was put in a tick, and that a cluster's coordinator left out.
  void withdraw(const Receipt& receipt);

  CommandHistory& history() { return history_; }

 private:
  // A command that was sent again before its tick was durable.
  struct PendingResend {
    net::Connection connection = 0;
    uint64_t request = 0;
    Tick tick = 0;
  };

  void handle(Session& session, const protocol::Request& command);
  // False if the command has had none.
  bool repeat_answer(Session& session, uint64_t request);
  Value submit(const Session& session, const protocol::Request& command);

  SessionContext context_;
  CommandHistory history_;
  PerSession<TokenBucket> unit_rates_;
  std::vector<PendingResend> pending_resends_;
};

}  // namespace myriad
