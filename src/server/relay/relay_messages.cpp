#include "server/relay/relay_messages.h"

namespace myriad {

void RoomAdvert::describe(Describe<RoomAdvert>& advert) {
  advert.field("summary", &RoomAdvert::summary);
  advert.field("listed", &RoomAdvert::listed);
  advert.field("address", &RoomAdvert::address);
  advert.field("seated", &RoomAdvert::seated);
}

void RateCharge::describe(Describe<RateCharge>& charge) {
  charge.field("rate", &RateCharge::rate)
      .choices({"logins", "passwords", "new_accounts", "familiar_guesses", "unfamiliar_guesses", "match_starts",
                "private_chat", "public_chat"});
  charge.field("address", &RateCharge::address);
  charge.field("player", &RateCharge::player);
  charge.field("refund", &RateCharge::refund);
}

void RelayedJoin::describe(Describe<RelayedJoin>& join) {
  join.field("room", &RelayedJoin::room);
  join.field("request", &RelayedJoin::request);
  join.field("player", &RelayedJoin::player);
  join.field("client", &RelayedJoin::client);
  join.field("json", &RelayedJoin::json);
  join.field("streamed", &RelayedJoin::streamed);
  join.field("address", &RelayedJoin::address);
  join.field("exempt", &RelayedJoin::exempt);
}

void RelayMessage::describe(Describe<RelayMessage>& message) {
  message.field("kind", &RelayMessage::kind)
      .choices({"ping", "join", "request", "stop_stream", "start_stream", "leave", "disconnect", "joined", "refused",
                "refused_temporarily", "frame", "answered", "left", "close"});
  message.field("data", &RelayMessage::data);
  message.field("join", &RelayMessage::join);
  message.field("request", &RelayMessage::request);
  message.field("channel", &RelayMessage::channel);
  message.field("sequence", &RelayMessage::sequence);
}

void ReplayMessage::describe(Describe<ReplayMessage>& message) {
  message.field("kind", &ReplayMessage::kind).choices({"advert", "ask_for_list", "list", "ask_for_part", "part"});
  message.field("after", &ReplayMessage::after);
  message.field("through", &ReplayMessage::through);
  message.field("replays", &ReplayMessage::replays);
  message.field("name", &ReplayMessage::name);
  message.field("bytes", &ReplayMessage::bytes);
}

void RelayBatch::describe(Describe<RelayBatch>& batch) {
  batch.field("lists_rooms", &RelayBatch::lists_rooms);
  batch.field("rooms", &RelayBatch::rooms);
  batch.field("charges", &RelayBatch::charges);
  batch.field("to_rooms", &RelayBatch::to_rooms);
  batch.field("to_players", &RelayBatch::to_players);
  batch.field("replays", &RelayBatch::replays);
}

}  // namespace myriad
