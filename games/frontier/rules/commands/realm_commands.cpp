#include "frontier/rules/commands/realm_commands.h"

#include <charconv>

#include "frontier/rules/economy/deposit.h"
#include "frontier/rules/economy/ledger.h"

namespace frontier {
namespace {

using Act = Petition::Act;

const Ledger* ledger_of(Referee& referee) {
  const auto* ledger = referee.survey().service<Ledger>(referee.player());
  if (ledger == nullptr) referee.refuse("you have no realm");
  return ledger;
}

void submit(Referee& referee, const Petition& petition) {
  const Ledger* ledger = ledger_of(referee);
  if (referee.refused()) return;
  const Survey& survey = referee.survey();
  std::string objection = ledger->validate_petition(survey.settings<Settings>(), survey.world().tick() + 1, petition);
  if (!objection.empty()) referee.refuse(std::move(objection));
  referee.post(service_id<Ledger>(referee.player()), petition);
}

std::optional<uint32_t> whole_number(std::string_view text) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace

void welcome(Referee& referee, std::string_view ticket) {
  Settle settle;
  // A wrong ticket is passed over in silence, so that guessing learns nothing before it has made an account.
  if (const size_t dash = ticket.find('-'); dash != std::string_view::npos) {
    const Player host = whole_number(ticket.substr(0, dash)).value_or(0);
    const Ledger* hosts =
        host <= last_player && host != referee.player() ? referee.survey().service<Ledger>(host) : nullptr;
    if (hosts != nullptr && hosts->invitation != 0 && hosts->invitation == whole_number(ticket.substr(dash + 1)))
      settle = {.beside = host, .near = hosts->home};
  }
  referee.post(service_id<Ledger>(referee.player()), settle);
}

void attend(Referee& referee) {
  const auto* ledger = referee.survey().service<Ledger>(referee.player());
  if (ledger != nullptr && ledger->settled) referee.post(service_id<Ledger>(referee.player()), Attend{});
}

void Train::check(Referee& referee) const {
  const auto& settings = referee.survey().settings<Settings>();
  const std::optional<uint8_t> unit = number_named(settings.types, kind);
  const std::optional<uint8_t> type = unit ? unit : number_named(settings.upgrades, kind);
  if (!type) return referee.refuse("there is no unit or upgrade named \"" + kind + "\"");
  submit(referee, {.act = Act::enqueue, .building = building, .job = {!unit, *type}});
}

void Train::describe(Describe<Train>& train) {
  train.name("train");
  train.field("building", &Train::building).required();
  train.field("kind", &Train::kind).at_most(longest_name).required();
}

void Cancel::check(Referee& referee) const {
  submit(referee, {.act = Act::cancel, .building = building, .number = place});
}

void Cancel::describe(Describe<Cancel>& cancel) {
  cancel.name("cancel");
  cancel.field("building", &Cancel::building).required();
  cancel.field("place", &Cancel::place).range(0, most_jobs - 1);
}

void Rally::check(Referee& referee) const {
  if (!referee.on_map("to", to)) return;
  const Survey& survey = referee.survey();
  if (survey.atlas().at(to) != nullptr) return referee.refuse("a rally point cannot be in a cave");
  Petition petition = {.act = Act::rally, .building = building, .at = to};
  for (const Found found : survey.in_circle(to, tiles(deposit_width))) {
    const auto* deposit = survey.find<Deposit>(found.head->id);
    if (deposit == nullptr || Plot{deposit->at, deposit_width}.nearest_to(to) != to ||
        !survey.sees(referee.player(), found))
      continue;
    petition.at = deposit->at;
    petition.deposit = deposit->id;
    petition.number = static_cast<uint32_t>(survey.settings<Settings>().deposits[deposit->state.type].resource);
  }
  submit(referee, petition);
}

void Rally::describe(Describe<Rally>& rally) {
  rally.name("rally");
  rally.field("building", &Rally::building).required();
  rally.field("to", &Rally::to).required();
}

void Demolish::check(Referee& referee) const { submit(referee, {.act = Act::pull_down, .building = building}); }

void Demolish::describe(Describe<Demolish>& demolish) {
  demolish.name("demolish");
  demolish.field("building", &Demolish::building).required();
}

void Invoke::check(Referee& referee) const {
  const std::optional<uint8_t> spell = number_named(referee.survey().settings<Settings>().spells, power);
  if (!spell) return referee.refuse("there is no power named \"" + power + "\"");
  if (referee.on_map("at", at) && !referee.survey().sees(referee.player(), at)) referee.refuse("you cannot see there");
  submit(referee, {.act = Act::invoke, .number = *spell, .at = at});
}

void Invoke::describe(Describe<Invoke>& invoke) {
  invoke.name("invoke");
  invoke.field("power", &Invoke::power).at_most(longest_name).required();
  invoke.field("at", &Invoke::at).required();
}

void Ally::check(Referee& referee) const {
  const auto other = static_cast<Player>(raw(player) <= last_player ? raw(player) : 0);
  const auto* theirs = referee.survey().service<Ledger>(other);
  if (other == referee.player()) return referee.refuse("you cannot be your own ally");
  // An alliance with a realm that has since been deleted can still be ended.
  const bool known = (theirs != nullptr && theirs->settled) ||
                     (end && includes(referee.survey().record<Realm>(referee.player()).allies, other));
  if (!known) return referee.refuse("player " + std::to_string(raw(player)) + " has no realm");
  submit(referee, {.act = end ? Act::break_with : Act::ally, .number = other});
}

void Ally::describe(Describe<Ally>& ally) {
  ally.name("ally");
  ally.field("player", &Ally::player).required();
  ally.field("end", &Ally::end);
}

void Invite::check(Referee& referee) const { submit(referee, {.act = Act::invite, .number = code}); }

void Invite::describe(Describe<Invite>& invite) {
  invite.name("invite");
  invite.field("code", &Invite::code).required();
}

void Appoint::check(Referee& referee) const {
  const Survey& survey = referee.survey();
  if (survey.settings<Settings>().scenario != Scenario::frontier)
    return referee.refuse("stewards are for the persistent world");
  if (ledger_of(referee) == nullptr) return;
  for (const Point front : fronts) {
    if (referee.on_map("a front", front) && survey.atlas().at(front) != nullptr)
      referee.refuse("a front cannot be in a cave");
  }
  referee.post(service_id<Ledger>(referee.player()), static_cast<const Stewardship&>(*this));
}

void Appoint::describe(Describe<Appoint>& appoint) {
  appoint.name("appoint");
  describe_fields(appoint);
}

void DropShield::check(Referee& referee) { submit(referee, {.act = Act::drop_shield}); }

void BeginAgain::check(Referee& referee) {
  const Ledger* ledger = ledger_of(referee);
  if (ledger == nullptr) return;
  const Survey& survey = referee.survey();
  std::string objection = ledger->validate_beginning_again(survey.settings<Settings>(), survey.world().tick() + 1);
  if (!objection.empty()) referee.refuse(std::move(objection));
  referee.post(service_id<Ledger>(referee.player()), Settle{.again = true});
}

void Resign::check(Referee& referee) { submit(referee, {.act = Act::resign}); }

void Raid::check(Referee& referee) const {
  const auto& settings = referee.survey().settings<Settings>();
  const auto bandits = static_cast<Player>(settings.homes.size());
  const auto* theirs = referee.survey().service<Ledger>(bandits);
  if (settings.victory != Victory::mission || theirs == nullptr) return referee.refuse("raids are for the mission");
  if (theirs->supply >= settings.realm.most_supply) return referee.refuse("the bandits are as many as they can be");
  referee.post(service_id<Ledger>(bandits),
               Petition{.act = Act::raid, .number = count, .at = settings.homes.front() + Point{0, tiles(4)}});
}

void Raid::describe(Describe<Raid>& raid) {
  raid.name("raid");
  raid.field("count", &Raid::count).range(1, most_raiders);
}

}  // namespace frontier
