#include "server/handlers/command_handler.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace myriad {
namespace {

// The items in a command's lists of ids.
size_t units_named_by(const Value& command) {
  size_t units = 0;
  for (const Field& field : command.type().fields) {
    if (field.type.form == Form::list && field.type.element->form == Form::id)
      units += field.type.count(field.in(command.data()));
  }
  return units;
}

// Null unless the answer is an acceptance that the session's host cannot acknowledge yet.
const protocol::Accepted* pending_acceptance(const Session& session, const Value& answer) {
  const auto* accepted = answer.as<protocol::Accepted>();
  return accepted != nullptr && session.host != nullptr && !session.host->can_acknowledge(accepted->tick) ? accepted
                                                                                                          : nullptr;
}

}  // namespace

CommandHandler::CommandHandler(const SessionContext& context, RequestRouter& router,
                               std::span<const AppliedRequest> recovered)
    : context_(context),
      history_(recovered),
      unit_rates_(context.sessions,
                  TokenBucket(context.limits.units_per_second,
                              2.0 * std::max(context.limits.units_per_second, context.limits.units_per_command))) {
  for (const CommandType& command : context.game.commands)
    router.add(*command.type, std::bind_front(&CommandHandler::handle, this));
}

void CommandHandler::handle(Session& session, const protocol::Request& command) {
  // A frequent command is never sent again, and may overtake earlier ones, so it has no place in the history.
  const bool recorded = !command.body.type().frequent;
  if (recorded && repeat_answer(session, command.id)) return;
  const Value answer = submit(session, command);
  if (recorded) history_.record(session.player, session.client, {command.id, answer});
  if (pending_acceptance(session, answer) == nullptr) context_.outbox.reply(session, command.id, answer);
}

bool CommandHandler::repeat_answer(Session& session, uint64_t request) {
  const Value answer = history_.recall(session.player, session.client, request);
  if (!answer) return false;
  context_.metrics.add(Metrics::Count::commands_repeated);
  if (const protocol::Accepted* accepted = pending_acceptance(session, answer)) {
    pending_resends_.push_back({session.connection, request, accepted->tick});
  } else {
    context_.outbox.reply(session, request, answer);
  }
  return true;
}

Value CommandHandler::submit(const Session& session, const protocol::Request& command) {
  const Limits& limits = context_.limits;
  const size_t units = units_named_by(command.body);
  if (units > limits.units_per_command) {
    return Value::of(
        permanent_refusal(fmt::format("the command names {} units: the limit is {}", units, limits.units_per_command)));
  }
  if (!unit_rates_[session].take(context_.clock.now(), static_cast<double>(units))) {
    return Value::of(
        temporary_refusal(fmt::format("too many units ordered: the limit is {} a second", limits.units_per_second)));
  }
  if (session.host == nullptr) return Value::of(permanent_refusal("you are in neither the world nor a match"));
  return session.host->submit_command(session, command);
}

void CommandHandler::acknowledge(const SealedTick& sealed) {
  context_.metrics.add(Metrics::Count::commands_accepted, static_cast<double>(sealed.receipts.size()));
  const auto accept = [this](net::Connection connection, uint64_t request, Tick tick) {
    if (Session* session = context_.sessions.find(connection))
      context_.outbox.reply(*session, request, Value::of(protocol::Accepted{tick}));
  };
  for (const PendingResend& resend : std::exchange(pending_resends_, {})) {
    const Session* sender = context_.sessions.find(resend.connection);
    const bool in_match = sender != nullptr && sender->host != nullptr && sender->host->has_own_clock();
    if (in_match ? sender->host->can_acknowledge(resend.tick) : resend.tick <= sealed.tick) {
      accept(resend.connection, resend.request, resend.tick);
    } else {
      pending_resends_.push_back(resend);
    }
  }
  for (const Receipt& receipt : sealed.receipts) accept(receipt.connection, receipt.request, sealed.tick);
}

void CommandHandler::record_refusal(const Session& session, const protocol::Request& request, const Value& refused) {
  if (!session.is_welcomed() || !request.body || request.body.type().frequent) return;
  const bool is_command = context_.game.find_command(request.body.type()) != nullptr;
  if (is_command && !history_.recall(session.player, session.client, request.id))
    history_.record(session.player, session.client, {request.id, refused});
}

void CommandHandler::withdraw(const Receipt& receipt) {
  history_.withdraw(receipt.player, receipt.client, receipt.request);
  // The client may have reconnected meanwhile, and sent it again.
  std::erase_if(pending_resends_, [&](const PendingResend& resend) {
    Session* sender = context_.sessions.find(resend.connection);
    return sender != nullptr && sender->player == receipt.player && sender->client == receipt.client &&
           resend.request == receipt.request && repeat_answer(*sender, resend.request);
  });
  if (Session* session = context_.sessions.find(receipt.connection)) repeat_answer(*session, receipt.request);
}

}  // namespace myriad
