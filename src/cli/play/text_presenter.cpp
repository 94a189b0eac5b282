#include "cli/play/text_presenter.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/play/record_text.h"

namespace myriad::cli {
namespace {

constexpr Tick seconds_between_reports = 8;
constexpr Tick seconds_between_briefings = 30;
constexpr Tick seconds_of_news = 30;
constexpr size_t most_notices_between_reports = 4;
constexpr size_t most_rooms_read = 10;

std::string chat_in_words(const protocol::Chat& chat) {
  using protocol::ChatAudience;
  // The first word is never the speaker's to choose, so no line of theirs can pass for the game's.
  const std::string_view sort = chat.to == ChatAudience::player   ? "Private"
                                : chat.to == ChatAudience::allies ? "Allies"
                                                                  : "Chat";
  return fmt::format("{}, {}: {}", sort, chat.name, chat.text);
}

std::string score_in_words(const protocol::SeatScore& seat) {
  using Fate = Standing::Fate;
  Strings parts = {seat.name + (seat.fate == Fate::won ? " won" : seat.fate == Fate::lost ? " lost" : "")};
  for (const auto& score : seat.scores) parts.push_back(fmt::format("{} {}", spaced(score.name), score.points));
  return sentence("score: " + joined(parts));
}

}  // namespace

void TextPresenter::update(const Scene& scene) {
  digest_.watch(index_, scene);
  index_.update(scene);
  if (have_passed(seconds_between_reports, reported_at_)) report();
  if (have_passed(seconds_between_reports, notices_counted_at_)) {
    notices_counted_at_ = scene.tick;
    notices_said_ = 0;
    if (!notices_held_.empty()) say_(sentence("also " + tally_in_words(std::exchange(notices_held_, {}))));
  }
}

bool TextPresenter::have_passed(Tick seconds, Tick since) const {
  return index_.scene().tick - since >= seconds * static_cast<Tick>(index_.scene().ticks_per_second);
}

void TextPresenter::report() {
  const Scene& scene = index_.scene();
  Strings lines = digest_.take_report(index_);
  if (lines.empty() && have_passed(seconds_between_briefings, briefed_at_)) {
    briefed_at_ = scene.tick;
    for (Part& part : briefing_) {
      const Value printed = std::exchange(part.printed, part.latest);
      if (!quiet && printed.hash() != part.latest.hash()) say_(record_text(part.latest, printed, index_));
    }
  }
  // After a quiet spell, the next event is printed at once.
  if (lines.empty()) return;
  reported_at_ = scene.tick;
  last_report_ = std::move(lines);
  if (!quiet) std::ranges::for_each(last_report_, say_);
}

Strings TextPresenter::news() {
  const Scene& scene = index_.scene();
  if (Strings lines = digest_.take_report(index_); !lines.empty()) {
    last_report_ = std::move(lines);
    reported_at_ = scene.tick;
  }
  return last_report_.empty() || have_passed(seconds_of_news, reported_at_) ? Strings{"All is quiet."} : last_report_;
}

void TextPresenter::brief(const Value& part) {
  const auto found = std::ranges::find(briefing_, &part.type(), [](const Part& old) { return &old.latest.type(); });
  if (found == briefing_.end()) {
    briefing_.push_back({part, part});
  } else {
    found->latest = part;
  }
}

Strings TextPresenter::status() {
  Strings lines;
  for (Part& part : briefing_) {
    part.printed = part.latest;
    const Type& type = part.latest.type();
    if (!same_value(type, part.latest.data(), type.blank)) lines.push_back(record_text(part.latest, {}, index_));
  }
  return lines.empty() ? Strings{"The game has nothing to report."} : lines;
}

void TextPresenter::notice(const protocol::Reply& reply) {
  if (print_protocol_reply(reply.body)) return;
  if (reply.reply_to == 0 && !index_.scene().entities.empty() && notices_said_++ >= most_notices_between_reports) {
    ++notices_held_[std::string(reply.body.type().name) + " notice"];
    return;
  }
  say_(record_text(reply.body, {}, index_));
}

bool TextPresenter::print_protocol_reply(const Value& body) {
  using namespace protocol;
  if (const auto* welcome = body.as<Welcome>()) {
    const std::string name = welcome->name.empty() ? fmt::format("Guest {}", raw(welcome->player)) : welcome->name;
    say_(fmt::format("Welcome, {}. You are player {}, in {}. Type help to learn how to play.", name,
                     raw(welcome->player),
                     welcome->place == Location::world  ? "the world"
                     : welcome->place == Location::room ? "a room"
                                                        : "the lobby"));
  } else if (const auto* chat = body.as<Chat>()) {
    index_.learn_name(static_cast<Player>(raw(chat->from)), chat->name);
    say_(chat_in_words(*chat));
  } else if (const auto* names = body.as<Names>()) {
    for (const PlayerName& named : names->players)
      index_.learn_name(static_cast<Player>(raw(named.player)), named.name);
  } else if (const auto* room = body.as<RoomState>()) {
    print_room(*room);
  } else if (const auto* listing = body.as<RoomList>()) {
    print_room_list(*listing);
  } else if (const auto* score = body.as<FinalScore>()) {
    say_(score->ending == MatchEnding::crashed ? "The match is over: the game crashed." : "The match is over.");
    for (const SeatScore& seat : score->seats) say_(score_in_words(seat));
  } else if (const auto* left = body.as<LeftRoom>()) {
    index_.set_seats({});
    room_printed_.clear();
    say_(sentence(joined({"you are in the lobby", left->reason}, 2, ": ")));
  } else if (const auto* dilation = body.as<Dilation>()) {
    say_(fmt::format("The world runs at {} percent of its speed.", dilation->percent));
  } else if (body.as<Accepted>() != nullptr) {
    say_("Accepted.");
  } else if (const auto* refused = body.as<Refused>()) {
    say_(sentence("refused: " + refused->reason));
  } else if (body.as<Announcement>() != nullptr || body.as<Dismissed>() != nullptr) {
    say_(record_text(body, {}, index_));
  } else {
    return body.as<Done>() != nullptr || body.as<Resynced>() != nullptr;
  }
  return true;
}

void TextPresenter::print_room(const protocol::RoomState& room) {
  using protocol::RoomStage;
  Strings names;
  Strings seats;
  for (const auto& seat : room.seats) {
    names.push_back(seat.name);
    const std::string who = names.size() == room.seat ? "you" : seat.computer ? "a computer" : seat.name;
    seats.push_back(joined({fmt::format("seat {} {}", names.size(), who.empty() ? "open" : who),
                            seat.team != 0 ? fmt::format("team {}", seat.team) : "",
                            seat.player != Id::none && !seat.connected ? "away" : "",
                            seat.allows_watching ? "allows watching" : ""}));
  }
  index_.set_seats(std::move(names));
  const std::string_view stage = room.stage == RoomStage::gathering ? "gathering"
                                 : room.stage == RoomStage::over    ? "over"
                                 : room.paused_by != 0              ? "paused"
                                                                    : "playing";
  std::string line = fmt::format("Room {}, {}: {}.", room.code, stage, joined(seats, SIZE_MAX, "; "));
  if (room.stage == RoomStage::gathering) {
    line += room.delivery == protocol::MatchDelivery::lockstep ? " Lockstep: every player is sent the whole match."
                                                               : " Each player is sent only their own view.";
  } else if (room.seat == 0 && room.view != 0) {
    line += fmt::format(" You watch seat {} live.", room.view);
  } else if (room.seat == 0 && room.delay_seconds != 0) {
    line += fmt::format(" You watch {} seconds behind.", room.delay_seconds);
  }
  if (std::exchange(room_printed_, line) != line) say_(line);
}

void TextPresenter::print_room_list(const protocol::RoomList& listing) {
  say_(sentence(joined({count_of(listing.rooms.size(), "room"),
                        listing.maps.empty() ? "" : "maps: " + joined(listing.maps, most_rooms_read),
                        listing.victories.empty() ? "" : "victories: " + joined(listing.victories)},
                       3, "; ")));
  for (size_t nth = 0; nth < std::min(listing.rooms.size(), most_rooms_read); ++nth) {
    const auto& room = listing.rooms[nth];
    say_(fmt::format("Room {}, {} of {} seats open: {}", room.code, room.open, room.seats, room.title));
  }
}

void TextPresenter::clear() {
  index_.leave();
  digest_ = {};
  briefing_.clear();
  last_report_.clear();
  reported_at_ = briefed_at_ = notices_counted_at_ = 0;
}

}  // namespace myriad::cli
