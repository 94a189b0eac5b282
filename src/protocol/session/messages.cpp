#include "protocol/session/messages.h"

#include "protocol/jobs/messages.h"
#include "protocol/session/udp_pass.h"
#include "protocol/space/messages.h"

namespace myriad::protocol {
namespace {

template <class... Records>
std::vector<const Type*> types_of() {
  return {&type_of<Records>()...};
}

}  // namespace

void Login::describe(Describe<Login>& login) {
  login.name("login");
  // First, so that a client of any version can be told that it is stale.
  login.field("rules", &Login::rules).at_most(16);
  login.field("name", &Login::name).at_most(most_typed_name_bytes);
  login.field("password", &Login::password).at_most(most_password_bytes);
  login.field("create", &Login::create);
  login.field("token", &Login::token).at_most(128);
  login.field("invite", &Login::invite).at_most(128);
  login.field("client", &Login::client);
  login.field("ticket", &Login::ticket);
  login.field("lobby", &Login::lobby);
  login.field("room", &Login::room).at_most(most_code_bytes);
  login.field("streamed", &Login::streamed);
}

void Register::describe(Describe<Register>& request) {
  request.name("register");
  request.field("name", &Register::name).at_most(most_typed_name_bytes).required();
  request.field("password", &Register::password).at_most(most_password_bytes).required();
}

void ChangePassword::describe(Describe<ChangePassword>& request) {
  request.name("change_password");
  request.field("password", &ChangePassword::password).at_most(most_password_bytes).required();
  request.field("new_password", &ChangePassword::new_password).at_most(most_password_bytes).required();
}

void Resend::describe(Describe<Resend>& resend) {
  resend.name("resend");
  resend.field("regions", &Resend::regions).at_most(most_known_regions);
}

void Welcome::describe(Describe<Welcome>& welcome) {
  welcome.name("welcome");
  welcome.field("player", &Welcome::player);
  welcome.field("tick", &Welcome::tick);
  welcome.field("token", &Welcome::token).at_most(128);
  welcome.field("name", &Welcome::name).at_most(most_account_name_bytes);
  welcome.field("muted", &Welcome::muted);
  welcome.field("place", &Welcome::place).choices({"world", "lobby", "room"});
}

void Registered::describe(Describe<Registered>& registered) {
  registered.name("registered");
  registered.field("name", &Registered::name).at_most(most_account_name_bytes);
}

void Accepted::describe(Describe<Accepted>& accepted) {
  accepted.name("accepted");
  accepted.field("tick", &Accepted::tick);
}

void Refused::describe(Describe<Refused>& refused) {
  refused.name("refused");
  refused.field("reason", &Refused::reason).at_most(most_text_bytes);
  refused.field("stale", &Refused::stale);
  refused.field("retry", &Refused::retry);
  refused.field("expired", &Refused::expired);
}

void Announcement::describe(Describe<Announcement>& announcement) {
  announcement.name("announcement");
  announcement.field("text", &Announcement::text).at_most(most_text_bytes);
}

void Dilation::describe(Describe<Dilation>& dilation) {
  dilation.name("dilation");
  dilation.field("percent", &Dilation::percent).range(0, 100);
}

void Dismissed::describe(Describe<Dismissed>& dismissed) {
  dismissed.name("dismissed");
  dismissed.field("reason", &Dismissed::reason).at_most(most_text_bytes);
}

std::vector<const Type*> request_types(const Game* game) {
  std::vector<const Type*> types =
      types_of<Login, LookAround, Resend, Register, LogOut, MatchProgress, DesyncDump, ListRooms, CreateRoom, SetRoom,
               JoinRoom, TakeSeat, StartMatch, Pause, LeaveRoom, EnterWorld, Say, Block, AskNames, AskUdpPass,
               Viewports, Camera, Ack, SetHelping, JobAnswer, ChangePassword, AllowWatching, WatchSeat>();
  if (game == nullptr) return types;
  for (const CommandType& command : game->commands) types.push_back(command.type);
  return types;
}

std::vector<const Type*> reply_types(const Game* game) {
  std::vector<const Type*> types =
      types_of<Refused, Accepted, Welcome, Registered, Announcement, Dilation, Dismissed, Done, RoomList, RoomState,
               FinalScore, LeftRoom, Resynced, Chat, Blocks, Names, UdpPass, HelperStatus>();
  if (game == nullptr) return types;
  for (const MessageType& body : game->bodies) types.push_back(body.type);
  return types;
}

uint64_t rules_hash(const Game& game) { return hash_of(version, hash_text(game.description()), game.source_hash); }

}  // namespace myriad::protocol
