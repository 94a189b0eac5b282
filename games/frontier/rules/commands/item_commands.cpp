#include "frontier/rules/commands/item_commands.h"

#include "frontier/rules/economy/ledger.h"
#include "frontier/rules/items/item.h"
#include "frontier/rules/units/unit.h"

namespace frontier {
namespace {

// Null unless it is a hero who is in the open.
const Entity<Unit>* hero_abroad(const Survey& survey, Id id) {
  const auto* unit = survey.find<Unit>(id);
  const bool is_hero = unit != nullptr && survey.settings<Settings>().types[unit->state.type].role == Role::hero;
  return is_hero && !unit->held() ? unit : nullptr;
}

struct Carried {
  const Entity<Item>* item = nullptr;
  const Entity<Unit>* hero = nullptr;  // Null if it is on the ground, or its hero is in a building.
  Id holder = Id::none;
};

Carried whereabouts_of(const Survey& survey, Id id) {
  const Head* outer = survey.outermost(id).head;
  return {survey.find<Item>(id), outer != nullptr ? hero_abroad(survey, outer->id) : nullptr, survey.holder_of(id)};
}

// The refusal is the same for another's item as for one that does not exist.
Carried carried_by_player(Referee& referee, Id id) {
  const Carried carried = whereabouts_of(referee.survey(), id);
  if (carried.item == nullptr || !referee.survey().is_open_to(referee.player(), carried.holder)) {
    referee.refuse("you carry no item " + std::to_string(raw(id)));
  } else if (carried.hero == nullptr) {
    referee.refuse("its hero must leave the building first");
  }
  return carried;
}

void require_at_hand(Referee& referee, const Head& one, const Head& other) {
  if (!within(one.at, other.at, handing_distance))
    referee.refuse("the heroes are more than " + std::to_string(tile_of(handing_distance)) + " tiles apart");
}

std::string name_of_item(ItemType type) { return std::string(item_names[static_cast<size_t>(type)]); }

}  // namespace

void Drop::check(Referee& referee) const {
  referee.transfer({Passage::out(item, carried_by_player(referee, item).holder)});
}

void Drop::describe(Describe<Drop>& drop) {
  drop.name("drop");
  drop.field("item", &Drop::item).required();
}

void Stow::check(Referee& referee) const {
  const Carried carried = carried_by_player(referee, item);
  const Entity<Unit>* hero = hero_abroad(referee.survey(), into);
  if (hero == nullptr || hero->owner != referee.player()) {
    const Carried bag = whereabouts_of(referee.survey(), into);
    hero = bag.item != nullptr && bag.hero != nullptr && bag.hero->owner == referee.player() ? bag.hero : nullptr;
  }
  if (hero == nullptr) return referee.refuse("into is neither a hero of yours in the open, nor a bag that one carries");
  if (referee.refused()) return;
  require_at_hand(referee, *carried.hero, *hero);
  referee.transfer({Passage::into(item, carried.holder, into)});
}

void Stow::describe(Describe<Stow>& stow) {
  stow.name("stow");
  stow.field("item", &Stow::item).required();
  stow.field("into", &Stow::into).required();
}

void Equip::check(Referee& referee) const {
  const Carried carried = carried_by_player(referee, item);
  if (referee.refused()) return;
  const ItemType type = carried.item->state.type;
  if (!can_be_worn(type)) return referee.refuse("a " + name_of_item(type) + " cannot be equipped");
  if (carried.holder != carried.hero->id) referee.refuse("it must be taken out of its bag first");
  if (!off && carried.hero->state.wears(type)) referee.refuse("that hero already has one equipped");
  referee.post(item, Wear{carried.holder, !off});
}

void Equip::describe(Describe<Equip>& equip) {
  equip.name("equip");
  equip.field("item", &Equip::item).required();
  equip.field("off", &Equip::off);
}

void Offer::check(Referee& referee) const {
  const Carried carried = carried_by_player(referee, item);
  if (to == Id::none) return referee.post(item, Terms{});
  if (referee.seen(to).head == nullptr || referee.refused()) return;
  const Entity<Unit>* other = hero_abroad(referee.survey(), to);
  if (other == nullptr || other->owner == referee.player())
    return referee.refuse("an offer is made to another player's hero");
  require_at_hand(referee, *carried.hero, *other);
  Terms terms = {.from = carried.hero->id, .to = to};
  if (const auto wanted = item_named(price)) {
    terms.price.push_back(*wanted);
  } else if (!price.empty()) {
    referee.refuse("there is no item named \"" + price + "\"");
  }
  referee.post(item, terms);
  referee.post(service_id<Ledger>(other->owner),
               Offered{item, name_of_item(carried.item->state.type), price, terms.from, to});
}

void Offer::describe(Describe<Offer>& offer) {
  offer.name("offer");
  offer.field("item", &Offer::item).required();
  offer.field("to", &Offer::to);
  offer.field("price", &Offer::price).at_most(longest_name);
}

void Accept::check(Referee& referee) const {
  const Carried offered = whereabouts_of(referee.survey(), item);
  const Terms terms = offered.item != nullptr ? offered.item->state.offer : Terms{};
  const Entity<Unit>* buyer = hero_abroad(referee.survey(), terms.to);
  // Distance is part of it, or a player could ask from afar whether an item has moved.
  if (buyer == nullptr || buyer->owner != referee.player() || offered.hero == nullptr ||
      offered.hero->id != terms.from || !within(buyer->at, offered.hero->at, handing_distance) ||
      !referee.survey().sees(referee.player(), referee.survey().find(terms.from)))
    return referee.refuse("no hero at hand is offering you item " + std::to_string(raw(item)));
  std::vector<Passage> passages = {Passage::into(item, offered.holder, terms.to)};
  if (!terms.price.empty()) {
    const Carried paid = carried_by_player(referee, payment);
    if (referee.refused()) return;
    if (paid.hero != buyer || paid.item->state.type != terms.price.front())
      referee.refuse("the price is a " + name_of_item(terms.price.front()) + " that the same hero carries");
    passages.push_back(Passage::into(payment, paid.holder, terms.from));
  }
  referee.transfer(std::move(passages));
}

void Accept::describe(Describe<Accept>& accept) {
  accept.name("accept");
  accept.field("item", &Accept::item).required();
  accept.field("payment", &Accept::payment);
}

}  // namespace frontier
