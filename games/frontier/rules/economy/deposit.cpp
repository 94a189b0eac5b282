#include "frontier/rules/economy/deposit.h"

#include "frontier/rules/economy/realm.h"
#include "frontier/rules/units/unit.h"

namespace frontier {
namespace {

// False when the shift is over, whether it was worked to its end or walked away from.
bool work_shift(Turn& turn, Deposit& deposit, Shift& shift) {
  const auto* worker = turn.find<Unit>(shift.worker);
  if (worker == nullptr) return false;
  if (!worker->state.is_gathering_at(turn.self().id) || deposit.amount == 0) {
    turn.send(*worker, Load{});
    return false;
  }
  if (shift.ticks_left > 1) {
    --shift.ticks_left;
    return true;
  }
  const DepositBalance& type = turn.settings<Settings>().deposits[deposit.type];
  const int32_t amount = std::min({type.load + turn.record<Realm>(*worker).load, deposit.amount, int32_t{UINT8_MAX}});
  if (turn.send(*worker, Load{type.resource, static_cast<uint8_t>(amount)})) deposit.amount -= amount;
  return false;
}

void hold_lottery(Turn& turn, Deposit& deposit) {
  const auto& settings = turn.settings<Settings>();
  std::vector<std::pair<uint64_t, Id>> lots;
  for (const Mail& mail : turn.inbox()) {
    if (mail.as<Claim>() != nullptr && !deposit.employs(mail.sender))
      lots.emplace_back(turn.lot(mail.sender, turn.self().id), mail.sender);
  }
  std::ranges::sort(lots);
  for (const auto& lot : lots) {
    if (deposit.has_room(settings))
      deposit.shifts.push_back({lot.second, static_cast<uint8_t>(settings.deposits[deposit.type].ticks)});
  }
}

}  // namespace

Deposit Deposit::fresh(const Settings& settings, uint8_t type) {
  return {.amount = settings.deposits[type].amount, .type = type};
}

void Deposit::step(Turn& turn) {
  const auto& settings = turn.settings<Settings>();
  if (!staked) staked = stake(turn, deposit_width, true);
  if (!staked) return turn.die();
  if (std::ranges::any_of(turn.inbox(), &Mail::as<Resume>)) amount = settings.deposits[type].amount;

  // A place that is freed on this tick is drawn for once everyone has seen it free.
  const size_t working = shifts.size();
  const bool had_any = amount > 0;
  hold_lottery(turn, *this);
  for (size_t nth = 0; nth < working; ++nth) {
    if (!work_shift(turn, *this, shifts[nth])) shifts[nth].worker = Id::none;
  }
  shifts.erase_if([](const Shift& shift) { return shift.worker == Id::none; });

  if (had_any && amount == 0) {
    if (settings.scenario == Scenario::match) return removed(turn);
    turn.remind(static_cast<uint32_t>(settings.realm.regrow_ticks), Resume{});
  }
  if (shifts.empty()) turn.sleep();
}

void Deposit::removed(Turn& turn) const {
  for (const Shift& shift : shifts) {
    if (const auto* worker = turn.find<Unit>(shift.worker)) turn.send(*worker, Load{});
  }
  if (staked) turn.set_built(Plot::near(turn.self().at, deposit_width).area(), false);
  turn.die();
}

Look Deposit::look(const Settings& settings) const {
  return {.kind = settings.deposits[type].name,
          .radius = tiles(deposit_width) / 2,
          .health = amount,
          .most_health = std::max(settings.deposits[type].amount, amount),
          .variant = static_cast<uint8_t>(shifts.size())};
}

void Load::describe(Describe<Load>& load) {
  load.name("load");
  load.field("resource", &Load::resource).choices(resource_names);
  load.field("amount", &Load::amount);
}

void Shift::describe(Describe<Shift>& shift) {
  shift.field("worker", &Shift::worker);
  shift.field("ticks_left", &Shift::ticks_left);
}

void Deposit::arrived(Arrival& arrival) {
  arrival.match_by_name(type, arrival.origin_settings<Settings>().deposits, arrival.settings<Settings>().deposits);
  require_ground(arrival, deposit_width);
  if (arrival.is_root()) staked = false;
}

void Deposit::describe(Describe<Deposit>& deposit) {
  deposit.name("deposit");
  deposit.field("type", &Deposit::type).range(0, most_deposit_types - 1);
  deposit.field("staked", &Deposit::staked);
  deposit.field("amount", &Deposit::amount).range(0, most_in_deposit);
  deposit.field("shifts", &Deposit::shifts);
}

}  // namespace frontier
