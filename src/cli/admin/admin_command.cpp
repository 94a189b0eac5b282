#include "cli/admin/admin_command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <ctime>
#include <memory>

#include "base/files.h"
#include "base/text.h"
#include "base/toml_file.h"
#include "cli/serve/data_folder.h"
#include "net/control_socket.h"
#include "protocol/session/json_frames.h"
#include "schema/inspect.h"
#include "server/admin/admin_messages.h"

namespace myriad::cli {
namespace {

struct AdminFlags {
  std::string data;
  std::string player;
  std::string text;
  int64_t count = 1;
  std::string at;
  std::vector<std::string> entities;
  bool json = false;
};

std::string operator_name() {
  for (const char* variable : {"SUDO_USER", "USER"}) {
    const char* name = std::getenv(variable);
    if (name != nullptr && *name != 0) return std::string(name).substr(0, 64);
  }
  return fmt::format("uid {}", ::getuid());
}

AdminRequest request_from(AdminAction action, const AdminFlags& flags) {
  AdminRequest request = {.action = action,
                          .user = operator_name(),
                          .player = flags.player,
                          .text = flags.text,
                          .count = static_cast<uint32_t>(flags.count)};
  if (action == AdminAction::balance) request.file = read_file(flags.text, most_rule_file_bytes);
  if (!flags.at.empty()) request.at = {tile_named(flags.at)};
  for (const std::string& text : flags.entities) {
    const auto id = number_in<uint64_t>(text);
    if (!id) throw Refusal(fmt::format("ID: found {}, expected an entity's id in digits", excerpt(text)));
    request.entities.push_back(Id{*id});
  }
  if (const auto fault = first_fault(type_of<AdminRequest>(), &request)) throw Refusal(*fault);
  return request;
}

std::string utc_text(int64_t seconds) {
  const auto time = static_cast<std::time_t>(seconds);
  std::tm parts{};
  std::array<char, 40> text{};
  if (::gmtime_r(&time, &parts) == nullptr) return "?";
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

void print_reply(const AdminReply& reply) {
  for (const AdminReply::Row& row : reply.players) {
    fmt::print("{:>8}  {:<32}  {}{}{}\n", raw(row.player), row.name.empty() ? "(guest)" : row.name,
               row.banned ? "banned " : "", row.muted ? "muted " : "",
               !row.online             ? "away"
               : row.addresses.empty() ? "on another gateway"
                                       : fmt::format("{}", fmt::join(row.addresses, " ")));
  }
  for (const AdminReply::Ban& ban : reply.networks) fmt::print("{:<42}  {}\n", ban.network, ban.reason);
  for (const AdminReply::Entry& entry : reply.audit) fmt::print("{}  {}\n", utc_text(entry.at), entry.action);
  if (!reply.message.empty()) fmt::print("{}\n", reply.message);
  for (const std::string& secret : reply.secrets) fmt::print("{}\n", secret);
  for (const Id id : reply.entities) fmt::print("{}\n", raw(id));
}

int run_admin(AdminAction action, const AdminFlags& flags) {
  const std::string question = admin_frame(Value::of(request_from(action, flags)));
  const std::string frame = net::ask_control_socket(std::filesystem::path(flags.data) / admin_socket_name, question);
  const Result<Value> answer = read_admin_frame(type_of<AdminReply>(), frame);
  if (!answer) throw Refusal(answer.error());
  const AdminReply& reply = *answer->as<AdminReply>();
  if (reply.refused) throw Refusal(reply.message);
  if (flags.json) {
    fmt::print("{}\n", protocol::json_record(*answer));
  } else {
    print_reply(reply);
  }
  return 0;
}

}  // namespace

Point tile_named(std::string_view text) {
  const size_t comma = text.find(',');
  const auto x = number_in<int32_t>(text.substr(0, comma));
  const auto y = comma == std::string_view::npos ? std::nullopt : number_in<int32_t>(text.substr(comma + 1));
  if (x && y && *x >= 0 && *y >= 0 && *x < max_world_tiles && *y < max_world_tiles) return tile_centre(*x, *y);
  throw Refusal(fmt::format("--at: found {}, expected a tile as X,Y, such as 40,52", excerpt(text)));
}

Command admin_command(const Games& games) {
  auto flags = std::make_shared<AdminFlags>();
  const Flag player = {.name = "PLAYER", .help = "A name or a number", .value = &flags->player, .required = true};
  const Flag player_or_network = {.name = "PLAYER",
                                  .help = "A name or a number; or an IP address, or a range such as 192.0.2.0/24",
                                  .value = &flags->player,
                                  .required = true};
  const Flag reason = {.name = "--reason", .help = "For the player and the audit log", .value = &flags->text};
  const Flag count = {.name = "--count",
                      .help = "How many; 1 by default",
                      .value = &flags->count,
                      .least = 1,
                      .most = most_per_admin_action};
  const auto text = [&](const char* name, const char* help) {
    return Flag{.name = name, .help = help, .value = &flags->text, .required = true};
  };
  Command admin = {.name = "admin", .help = "Manage a running server and its players"};
  const auto add = [&](const char* name, AdminAction action, const char* help, std::vector<Flag> own) {
    own.push_back({.name = "--data",
                   .help = "The running server's directory; serve's by default",
                   .value = &flags->data,
                   .is_path = true});
    own.push_back(json_flag(flags->json));
    admin.subcommands.push_back({name, help, std::move(own), [flags, action, games] {
                                   flags->data = given_or_default_folder(flags->data, games);
                                   return run_admin(action, *flags);
                                 }});
  };
  add("players", AdminAction::players, "List the accounts, and who is connected", {});
  add("audit", AdminAction::audit, "Show what operators have done lately", {});
  add("kick", AdminAction::kick, "Disconnect a player, who may come back", {player, reason});
  add("mute", AdminAction::mute, "Mark a player as muted", {player, reason});
  add("unmute", AdminAction::unmute, "Undo a mute", {player});
  add("ban", AdminAction::ban, "Disconnect a player or a network, and keep them out", {player_or_network, reason});
  add("unban", AdminAction::unban, "Undo a ban", {player_or_network});
  add("bans", AdminAction::bans, "List the accounts and networks that are banned", {});
  add("pardon", AdminAction::pardon, "Let an account that gave a wrong answer help with jobs again", {player});
  add("announce", AdminAction::announce, "Show a line to everyone connected", {text("TEXT", "What to say")});
  add("invite", AdminAction::invite, "Make invite codes, each good for one new player", {count});
  add("reset-password", AdminAction::reset_password, "Give a player a random password, and log them out", {player});
  add("delete", AdminAction::delete_account, "Delete an account and its entities", {player});
  add("grant", AdminAction::grant, "Give a player new entities",
      {player,
       text("KIND", "As the JSON protocol names it"),
       count,
       {.name = "--at", .help = "A tile as X,Y; beside one of the player's own by default", .value = &flags->at}});
  add("remove", AdminAction::remove, "Remove entities from the world",
      {{.name = "ID", .help = "Their ids", .value = &flags->entities},
       {.name = "--player", .help = "Instead, all that this player owns", .value = &flags->player}});
  add("balance", AdminAction::balance, "Load another balance into the running world",
      {{.name = "FILE", .help = "A TOML file", .value = &flags->text, .required = true, .is_path = true}});
  return admin;
}

}  // namespace myriad::cli
