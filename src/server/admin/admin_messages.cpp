#include "server/admin/admin_messages.h"

#include "base/toml_file.h"
#include "schema/binary.h"

namespace myriad {
namespace {

constexpr uint64_t admin_format = 3;
constexpr size_t most_admin_rows = 100'000'000;

}  // namespace

void AdminRequest::describe(Describe<AdminRequest>& request) {
  request.field("action", &AdminRequest::action)
      .choices({"players", "audit", "bans", "kick", "mute", "unmute", "ban", "unban", "pardon", "announce", "invite",
                "reset-password", "delete", "grant", "remove", "balance"});
  request.field("user", &AdminRequest::user);
  request.field("player", &AdminRequest::player);
  request.field("text", &AdminRequest::text).at_most(1000);
  request.field("file", &AdminRequest::file).at_most(most_rule_file_bytes);
  request.field("count", &AdminRequest::count).range(1, most_per_admin_action);
  request.field("at", &AdminRequest::at).at_most(1);
  request.field("entities", &AdminRequest::entities).at_most(most_per_admin_action);
}

void AdminReply::Row::describe(Describe<Row>& row) {
  row.field("player", &Row::player);
  row.field("name", &Row::name);
  row.field("muted", &Row::muted);
  row.field("banned", &Row::banned);
  row.field("addresses", &Row::addresses);
  row.field("online", &Row::online);
}

void AdminReply::Entry::describe(Describe<Entry>& entry) {
  entry.field("at", &Entry::at);
  entry.field("action", &Entry::action).at_most(4096);
}

void AdminReply::Ban::describe(Describe<Ban>& ban) {
  ban.field("network", &Ban::network);
  ban.field("reason", &Ban::reason).at_most(4096);
}

void AdminReply::describe(Describe<AdminReply>& reply) {
  reply.field("refused", &AdminReply::refused);
  reply.field("message", &AdminReply::message).at_most(4096);
  reply.field("secrets", &AdminReply::secrets).at_most(most_per_admin_action);
  reply.field("entities", &AdminReply::entities).at_most(most_admin_rows);
  reply.field("players", &AdminReply::players).at_most(most_admin_rows);
  reply.field("audit", &AdminReply::audit).at_most(most_admin_rows);
  reply.field("networks", &AdminReply::networks).at_most(most_admin_rows);
}

std::string admin_frame(const Value& message) {
  BitWriter out;
  out.bits(admin_format, 16);
  Coding coding;
  write_record(out, message, coding);
  return out.take();
}

Result<Value> read_admin_frame(const Type& type, std::string_view frame) {
  BitReader in(frame);
  if (in.bits(16) != admin_format) return Error{"the server and this command are different versions of myriad"};
  Coding coding;
  Value message = read_record(in, type, coding);
  if (!in.finish()) return Error{"bad admin message: " + in.error()};
  return message;
}

}  // namespace myriad
