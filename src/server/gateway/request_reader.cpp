#include "server/gateway/request_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "protocol/session/frames.h"
#include "protocol/session/json_frames.h"

namespace myriad {

RequestReader::Rates::Rates(const Limits& limits)
    : bytes(limits.bytes_per_second, 4.0 * std::max(limits.bytes_per_second, limits.frame_bytes)),
      requests(limits.requests_per_second, 4.0 * limits.requests_per_second),
      frequent(frequent_per_second, 4.0 * frequent_per_second) {}

RequestReader::RequestReader(const SessionContext& context, RequestRouter& router, CommandHandler& commands)
    : context_(context),
      router_(router),
      commands_(commands),
      rules_hash_(protocol::rules_hash(context.game)),
      rates_(context.sessions, Rates(context.limits)) {}

void RequestReader::read(Session& session, const net::Event& event) {
  Outbox& outbox = context_.outbox;
  const Limits& limits = context_.limits;
  Rates& rates = rates_[session];
  context_.metrics.add(Metrics::Count::received_bytes, static_cast<double>(event.data.size()));
  if (!rates.bytes.take(context_.clock.now(), static_cast<double>(event.data.size())))
    return outbox.close(session, fmt::format("too much data: the limit is {} bytes a second", limits.bytes_per_second));
  if (session.json != (event.type == net::Event::Type::text)) {
    const std::string reason =
        session.json ? "myriad.json takes only text frames" : "myriad.bits takes only binary frames";
    outbox.refuse(session, 0, reason);
    return outbox.close(session, reason);
  }
  protocol::ParsedRequest parsed;
  if (session.json) {
    parsed = protocol::read_json_request(&context_.game, event.data);
  } else if (auto request = protocol::read_request_frame(context_.game, event.data, rules_hash_)) {
    parsed.request = *request;
  } else {
    // A person types JSON and deserves another try; bad bits mean a broken program.
    return outbox.close(session, request.error());
  }
  const protocol::Request& request = parsed.request;
  const bool frequent = request.body && request.body.type().frequent;
  if ((frequent ? rates.frequent : rates.requests).take(context_.clock.now()))
    return parsed.error.empty() ? router_.route(session, request) : outbox.refuse(session, request.id, parsed.error);
  const Value refused = Value::of(temporary_refusal(fmt::format(
      "too many requests: the limit is {} a second", frequent ? frequent_per_second : limits.requests_per_second)));
  commands_.record_refusal(session, request, refused);
  outbox.reply(session, request.id, refused);
}

}  // namespace myriad
