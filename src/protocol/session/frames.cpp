#include "protocol/session/frames.h"

#include <algorithm>

#include "schema/binary.h"
#include "sim/save/state_codec.h"

namespace myriad::protocol {
namespace {

void write_message(BitWriter& out, const std::vector<const Type*>& types, uint64_t id, const Value& body) {
  out.number(static_cast<uint64_t>(std::ranges::find(types, &body.type()) - types.begin()), 2);
  out.number(id, 4);
  Coding coding;
  write_record(out, body, coding);
}

Value read_message(BitReader& in, const std::vector<const Type*>& types, uint64_t& id) {
  const uint64_t number = in.number(2);
  if (number >= types.size()) in.fail("it is of no known type");
  id = in.number(4);
  Coding coding;
  Value body = read_record(in, *types[in.ok() ? static_cast<size_t>(number) : 0], coding);
  in.finish();
  return body;
}

}  // namespace

std::string opening_frame(const Simulation& world, Player viewer) {
  BitWriter out;
  write_frame_kind(out, Frame::opening);
  out.text(world.game().name);
  out.number(world.tick(), 16);
  out.number(viewer);
  write_charter(out, world.charter(), world.terrain().spec());
  return out.take();
}

std::string request_frame(const Game* game, const Request& request) {
  BitWriter out;
  write_message(out, request_types(game), request.id, request.body);
  return out.take();
}

Result<Request> read_request_frame(const Game& game, std::string_view frame, std::optional<uint64_t> rules) {
  BitReader in(frame);
  Request request;
  request.body = read_message(in, request_types(&game), request.id);
  if (in.ok()) return request;
  // Another version's login may go on in a way that this one cannot read. Its rules are enough to turn it away.
  const auto* login = request.body.as<Login>();
  if (login != nullptr && !login->rules.empty() &&
      std::ranges::count(login->rules, rules ? *rules : rules_hash(game)) == 0)
    return request;
  return Error{"bad frame: " + in.error()};
}

bool is_frequent_request(const Game* game, std::string_view frame) {
  const std::vector<const Type*> types = request_types(game);
  const uint64_t number = BitReader(frame).number(2);
  return number < types.size() && types[static_cast<size_t>(number)]->frequent;
}

std::string reply_frame(const Game& game, const Reply& reply) {
  BitWriter out;
  write_frame_kind(out, Frame::reply);
  write_message(out, reply_types(&game), reply.reply_to, reply.body);
  return out.take();
}

Reply read_reply(BitReader& in, const Game* game) {
  Reply reply;
  reply.body = read_message(in, reply_types(game), reply.reply_to);
  return reply;
}

}  // namespace myriad::protocol
