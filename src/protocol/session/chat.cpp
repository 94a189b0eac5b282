#include "protocol/session/chat.h"

namespace myriad::protocol {
namespace {

template <class Record>
void describe_speech(Describe<Record>& speech, std::string_view name) {
  speech.name(name);
  speech.field("text", &Say::text).at_most(most_chat_bytes).required();
  speech.field("to", &Say::to).choices({"everyone", "allies", "player"});
  speech.field("player", &Say::player);
}

}  // namespace

void Say::describe(Describe<Say>& say) { describe_speech(say, "say"); }

void Block::describe(Describe<Block>& block) {
  block.name("block");
  block.field("player", &Block::player);
  block.field("blocked", &Block::blocked);
}

void AskNames::describe(Describe<AskNames>& request) {
  request.name("names");
  request.field("players", &AskNames::players).at_most(most_named_players).required();
}

void Chat::describe(Describe<Chat>& chat) {
  chat.field("from", &Chat::from);
  chat.field("name", &Chat::name);
  describe_speech(chat, "chat");
}

void Blocks::describe(Describe<Blocks>& blocks) {
  blocks.name("blocks");
  blocks.field("players", &Blocks::players).at_most(most_named_players);
}

void Names::describe(Describe<Names>& names) {
  names.name("names");
  names.field("players", &Names::players).at_most(most_named_players);
}

}  // namespace myriad::protocol
