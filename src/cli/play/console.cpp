#include "cli/play/console.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "cli/play/typed_request.h"
#include "server/accounts/unicode.h"

namespace myriad::cli {
namespace {

constexpr size_t lines_remembered = 100;
constexpr std::chrono::seconds longest_wait_for_words{120};

const Strings& general_help() {
  static const Strings lines = {
      "look: what is in sight. here: what is at the cursor. happening: the latest news. status: what you hold.",
      "list, next and previous go through things, nearest first.",
      "Add a kind to those, or yours, strangers, allied, neutral, idle or hurt.",
      "Each thing gets a short number. Type the number to hear about it.",
      "go moves the cursor: go north 5, go 40,52, or go and a number.",
      "commands: the game's orders. rooms: matches. help and a name: how to type that one.",
      "catalogue: the kinds of things that the game has, and their figures.",
      "say TEXT, allies TEXT, tell PLAYER TEXT, block PLAYER.",
      "quiet: stop or resume reports. repeat 5: the last five lines.",
      "register NAME: give a guest a name. password: change yours. logout. quit."};
  return lines;
}

std::vector<const Type*> room_requests() {
  using namespace protocol;
  return {&type_of<ListRooms>(),  &type_of<CreateRoom>(),    &type_of<SetRoom>(),  &type_of<JoinRoom>(),
          &type_of<TakeSeat>(),   &type_of<StartMatch>(),    &type_of<Pause>(),    &type_of<LeaveRoom>(),
          &type_of<EnterWorld>(), &type_of<AllowWatching>(), &type_of<WatchSeat>()};
}

std::vector<const Type*> game_requests(const Game* game) {
  std::vector<const Type*> types;
  for (size_t nth = 0; game != nullptr && nth < game->commands.size(); ++nth) types.push_back(game->commands[nth].type);
  return types;
}

const Type* typeable(const std::string& name, const Game* game) {
  for (const auto& types :
       {game_requests(game), room_requests(), {&type_of<protocol::Block>(), &type_of<protocol::LogOut>()}}) {
    if (const auto found = std::ranges::find(types, name, &Type::name); found != types.end()) return *found;
  }
  return nullptr;
}

Strings names_in_a_line(const std::vector<const Type*>& types) {
  if (types.empty()) return {"There are none until you are in the world or a match."};
  Strings names;
  for (const Type* type : types) names.emplace_back(type->name);
  return {sentence(joined(names)), "Type help and one of these for more."};
}

Strings help_on(const Strings& words, const Game* game, const SceneIndex& index) {
  const Type* type = words.empty() ? nullptr : typeable(words[0], game);
  if (type == nullptr) return general_help();
  Strings lines = {"Type " + usage_of(*type, index) + "."};
  const auto explain = [&](std::string_view placeholder, std::string line) {
    if (lines[0].find(placeholder) != std::string::npos) lines.push_back(std::move(line));
  };
  explain("THING",
          "A thing is its number, it, or a kind for the nearest. Where several may go, a kind is all of yours.");
  explain("ONE OF", "Type catalogue for those names.");
  explain("PLACE", "A place is here, a thing, or two numbers like 40,52.");
  return lines;
}

// What follows the first word.
std::string after_first_word(std::string_view line) {
  line = trimmed(line);
  const size_t end = line.starts_with('"') ? line.find('"', 1) : line.find_first_of(" \t");
  return end == std::string_view::npos ? "" : std::string(trimmed(line.substr(end + 1)));
}

}  // namespace

void Console::say(const std::string& line) {
  print_line(line);
  said_.push_back(line);
  ++said_since_request_;
  if (said_.size() > lines_remembered) said_.pop_front();
  if (!awaited_.empty() && lower_case(line).find(awaited_) != std::string::npos) waiting_until_.reset();
}

Value Console::execute(const std::string& typed, const Game* game) {
  if (typed.size() > longest_typed_line) {
    say(fmt::format("That line is longer than the limit of {} bytes.", longest_typed_line));
    return {};
  }
  const std::string line = composed(typed);
  Strings words;
  for (const TypedWord& word : typed_words(line)) words.push_back(lower_case(word.text));
  if (words.empty() || words[0].starts_with('#')) return {};
  const std::string verb = words[0];
  words.erase(words.begin());
  // A game may use one of this client's words for an order of its own.
  if (const auto lines =
          game != nullptr && typeable(verb, game) != nullptr ? std::nullopt : answer(verb, words, game)) {
    for (const std::string& said : *lines) say(said);
    return {};
  }
  const Result<Value> asked = request(verb, after_first_word(line), game);
  said_since_request_ = 0;
  if (!asked) say(sentence(asked.error()));
  return asked ? *asked : Value();
}

std::optional<Strings> Console::answer(const std::string& verb, const Strings& words, const Game* game) {
  const auto asks = [&](std::string_view word) {
    return verb == word || (verb == "what" && !words.empty() && words.back().starts_with(word));
  };
  if (verb == "help" || verb == "?") return help_on(words, game, presenter_.scene_index());
  if (verb == "commands") return names_in_a_line(game_requests(game));
  if (verb == "rooms") return names_in_a_line(room_requests());
  if (verb == "look" || verb == "l") return queries_.look();
  if (asks("here")) return queries_.here();
  if (verb == "go") return queries_.go(words);
  if (verb == "list") return queries_.list(words);
  if (verb == "more") return queries_.more();
  if (verb == "next" || verb == "n") return queries_.cycle(words, false);
  if (verb == "previous" || verb == "p") return queries_.cycle(words, true);
  if (verb == "about") return queries_.about(words);
  if (verb == "it" || verb == "me" || number_in<size_t>(verb)) return queries_.about({verb});
  if (verb == "catalogue") return queries_.catalogue(words);
  if (verb == "status") return presenter_.status();
  if (verb == "wait") return wait(words);
  if (asks("happening")) {
    Strings lines = presenter_.news();
    std::ranges::move(queries_.activities(), std::back_inserter(lines));
    return lines;
  }
  if (verb == "quiet") {
    presenter_.quiet = !presenter_.quiet;
    return Strings{presenter_.quiet ? "Reports are off. Type happening for the latest." : "Reports are on."};
  }
  if (verb == "repeat") {
    const size_t count = std::min(words.empty() ? 1 : number_in<size_t>(words[0]).value_or(1), said_.size());
    std::for_each(said_.end() - static_cast<ptrdiff_t>(count), said_.end(), print_line);
    return Strings();
  }
  quit_ = verb == "quit";
  return quit_ ? std::optional(Strings()) : std::nullopt;
}

Result<Value> Console::request(const std::string& verb, const std::string& rest, const Game* game) {
  using protocol::ChatAudience;
  const SceneIndex& index = presenter_.scene_index();
  if (const Type* type = typeable(verb, game)) return typed_request(*type, typed_words(rest), index);
  if (verb == "register") {
    if (rest.empty()) return Error{"type register and a name"};
    const Result<std::string> chosen = ask_new_password();
    if (!chosen) return Error{chosen.error()};
    const std::vector<TypedWord> given = {{rest, true}, {*chosen, true}};
    return typed_request(type_of<protocol::Register>(), given, index);
  }
  if (verb == "password" || verb == "change_password") {
    if (!rest.empty()) return Error{"type password alone; the passwords are then asked for, unseen"};
    const std::string current = keyboard_.ask_secret("Password: ");
    const Result<std::string> chosen = ask_new_password();
    if (!chosen) return Error{chosen.error()};
    const std::vector<TypedWord> given = {{current, true}, {*chosen, true}};
    return typed_request(type_of<protocol::ChangePassword>(), given, index);
  }
  if (verb != "say" && verb != "allies" && verb != "tell")
    return Error{"there is no " + excerpt(verb) + " here; type help"};
  protocol::Say speech = {.text = rest, .to = verb == "allies" ? ChatAudience::allies : ChatAudience::everyone};
  if (verb == "tell" && !rest.empty()) {
    const auto player = index.find_player(typed_words(rest)[0].text);
    if (!player) return Error{player.error()};
    speech = {after_first_word(rest), ChatAudience::player, Id{*player}};
  }
  if (speech.text.empty() || speech.text.size() > protocol::most_chat_bytes)
    return Error{fmt::format("a line of chat has 1 to {} bytes", protocol::most_chat_bytes)};
  return Value::of(std::move(speech));
}

Result<std::string> Console::ask_new_password() {
  std::string password = keyboard_.ask_secret("New password: ");
  if (Keyboard::is_interactive() && keyboard_.ask_secret("The same again: ") != password)
    return Error{"the two differ, so nothing was changed"};
  return password;
}

Strings Console::wait(const Strings& words) {
  const auto now = std::chrono::steady_clock::now();
  awaited_.clear();
  if (words.size() > 1 && words[0] == "for") {
    awaited_ = joined({words.begin() + 1, words.end()}, SIZE_MAX, " ");
    const auto recent = said_.end() - static_cast<ptrdiff_t>(std::min(said_since_request_, said_.size()));
    const auto has_it = [this](const std::string& line) {
      return lower_case(line).find(awaited_) != std::string::npos;
    };
    if (std::none_of(recent, said_.end(), has_it)) waiting_until_ = now + longest_wait_for_words;
  } else if (const auto seconds = words.size() == 1 ? number_in<uint16_t>(words[0]) : std::nullopt) {
    waiting_until_ = now + std::chrono::seconds(*seconds);
  } else {
    return {"Type wait and a number of seconds, or wait for and some words."};
  }
  return {};
}

bool Console::is_waiting() {
  if (waiting_until_ && Keyboard::is_interactive() && keyboard_.has_line()) waiting_until_.reset();
  if (waiting_until_ && std::chrono::steady_clock::now() >= *waiting_until_) {
    waiting_until_.reset();
    if (!awaited_.empty()) {
      wait_timed_out_ = true;
      say(fmt::format("Nothing said {} within {} seconds.", awaited_, longest_wait_for_words.count()));
    }
  }
  return waiting_until_.has_value();
}

}  // namespace myriad::cli
