#include "frontier/rules/items/item.h"

#include "frontier/rules/messages.h"

namespace frontier {
namespace {

// It has one timer at most, however often it is dropped.
void age(Turn& turn, Item& item, bool moved) {
  const Tick life = Tick{3} * static_cast<Tick>(turn.settings<Settings>().realm.regrow_ticks);
  const bool timing = item.perishes_at != 0 && std::ranges::none_of(turn.inbox(), &Mail::as<Resume>);
  if (moved || item.perishes_at == 0) item.perishes_at = turn.tick() + life;
  if (timing) return;
  if (!moved && turn.holder() != Id::none) {
    item.perishes_at = 0;
  } else if (turn.tick() >= item.perishes_at) {
    turn.die();
  } else {
    turn.remind(static_cast<uint32_t>(item.perishes_at - turn.tick()), Resume{});
  }
}

}  // namespace

std::optional<ItemType> item_named(std::string_view name) {
  const auto number = std::ranges::find(item_names, name) - item_names.begin();
  return number == std::ssize(item_names) ? std::nullopt : std::optional(static_cast<ItemType>(number));
}

void Item::step(Turn& turn) {
  const bool was_worn = worn;
  const Moved* departure = nullptr;
  for (const Mail& mail : turn.inbox()) {
    if (const auto* wear = mail.as<Wear>(); wear != nullptr && wear->hero == turn.holder())
      worn = wear->on && can_be_worn(type) && turn.holder() != Id::none;
    if (const auto* terms = mail.as<Terms>()) offer = *terms;
    if (const auto* moved = mail.as<Moved>(); moved != nullptr && moved->what == turn.self().id) departure = moved;
  }
  if (departure != nullptr) {
    if (buried && departure->evicted) turn.die();
    worn = false;
    buried = false;
    offer = {};
  }
  if (perishable) age(turn, *this, departure != nullptr);
  // Once, however often it was put on and taken off: far messages past the limit would be lost.
  if (worn != was_worn) turn.send_far(turn.place(), Worn{type, worn});
  turn.sleep();
}

void Item::removed(Turn& turn) const {
  if (worn) turn.send_far(turn.place(), Worn{type, false});
}

Stowage Item::stowage(const Settings& settings) const {
  if (type == ItemType::satchel) return {.room = settings.realm.satchel_room, .bulk = 3, .chattel = true};
  return {.room = static_cast<uint16_t>(type == ItemType::pouch ? settings.realm.pouch_room : 0),
          .bulk = static_cast<uint16_t>(can_be_worn(type) ? 2 : 1),
          .chattel = true};
}

Look Item::look(const Settings& /*settings*/) const {
  return {.kind = item_names[static_cast<size_t>(type)], .radius = steps_per_tile / 4};
}

void Wear::describe(Describe<Wear>& wear) {
  wear.name("wear");
  wear.sent_by({Sender::player});
  wear.field("hero", &Wear::hero);
  wear.field("on", &Wear::on);
}

void Worn::validate(Validator& check) const {
  if (!can_be_worn(type)) check.refuse("type: only a sword or mail can be worn");
}

void Worn::describe(Describe<Worn>& worn) {
  worn.name("worn");
  worn.sent_by({Sender::entity});
  worn.field("type", &Worn::type).choices(item_names);
  worn.field("on", &Worn::on);
}

void Terms::describe(Describe<Terms>& terms) {
  terms.name("terms");
  terms.sent_by({Sender::player});
  terms.field("from", &Terms::from);
  terms.field("to", &Terms::to);
  terms.field("price", &Terms::price).choices(item_names);
}

void Offered::describe(Describe<Offered>& offered) {
  offered.name("offered");
  offered.field("item", &Offered::item);
  offered.field("kind", &Offered::kind);
  offered.field("price", &Offered::price);
  offered.field("from", &Offered::from);
  offered.field("to", &Offered::to);
}

void Item::arrived(Arrival& arrival) {
  perishes_at = arrival.tick_for(perishes_at);
  offer = {};
  if (arrival.is_root()) worn = buried = false;
}

void Item::describe(Describe<Item>& item) {
  item.name("item");
  item.field("type", &Item::type).choices(item_names);
  item.field("worn", &Item::worn);
  item.field("buried", &Item::buried);
  item.field("perishable", &Item::perishable);
  item.field("perishes_at", &Item::perishes_at);
  item.field("offer", &Item::offer);
}

}  // namespace frontier
