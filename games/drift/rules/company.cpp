#include "drift/rules/company.h"

#include "drift/rules/commands.h"
#include "drift/rules/exchange.h"
#include "drift/rules/ship.h"

namespace drift {
namespace {

constexpr int64_t starting_distance = metres(1500);
constexpr uint32_t seconds_to_rescue = 3;

class CompanyTurn {
 public:
  CompanyTurn(Company& company, ServiceTurn& turn)
      : company_(company), turn_(turn), settings_(turn.settings<Settings>()) {}

  void read(const Mail& mail) {
    if (const auto* charter = mail.as<Incorporate>()) {
      found(*charter);
    } else if (const auto* paid = mail.as<Paid>()) {
      earn(paid->credits);
    } else if (const auto* bounty = mail.as<Bounty>()) {
      earn(bounty->credits);
      turn_.tell(*bounty);
    } else if (const auto* stored = mail.as<Stored>()) {
      store(*stored);
    } else if (const auto* sale = mail.as<SellStores>()) {
      sell(*sale);
    } else if (const auto* purchase = mail.as<Buy>()) {
      buy(*purchase);
    } else if (const auto* order = mail.as<Build>()) {
      build(*order);
    } else if (const auto* wreck = mail.as<Wrecked>()) {
      mourn(mail.sender, *wreck);
    } else if (const auto* replacement = mail.as<Replace>()) {
      replace(*replacement);
    } else if (const auto* board = mail.as<Board>()) {
      if (std::ranges::count(company_.ships, board->ship) != 0) company_.flying = board->ship;
    } else if (const auto* berthed = mail.as<Berthed>()) {
      if (company_.flying == mail.sender && std::ranges::count(company_.ships, berthed->carrier) != 0)
        company_.flying = berthed->carrier;
    } else if (const auto* denied = mail.as<Denied>()) {
      turn_.tell(*denied);
    } else if (mail.as<Enlist>() != nullptr) {
      add(mail.sender);
    } else if (mail.as<CollectDues>() != nullptr) {
      collect_dues();
    }
  }

 private:
  bool is_faction() const { return turn_.player() != 0 && turn_.player() <= settings_.factions.size(); }
  Tick birthday() const { return turn_.tick() + far_delay; }
  void earn(int64_t credits) { company_.credits = std::min(company_.credits + credits, richest); }

  void add(Id ship) {
    if (company_.ships.size() < most_ships) company_.ships.push_back(ship);
    if (company_.flying == Id::none) company_.flying = ship;
  }

  Spot near(const Spot& spot, int64_t distance) const {
    Random random = turn_.random(company_.ships.size());
    return {spot.frame, spot.offset + scaled(any_direction(random), distance)};
  }

  void launch_first_ship() {
    const Spot spot = near({settings_.sites[settings_.home].celestial}, starting_distance);
    add(turn_.spawn(Ship::arriving_at(settings_, settings_.first_ships.front(), spot, birthday()), turn_.player()));
  }

  void found(const Incorporate& charter) {
    if (std::exchange(company_.founded, true)) return;
    for (const Id ship : charter.ships) add(ship);
    company_.standing = !charter.ships.empty();
    if (is_faction()) collect_dues();
    if (company_.standing || is_faction()) return;
    company_.credits = settings_.first_credits;
    launch_first_ship();
    for (const uint8_t hull : std::span(settings_.first_ships).subspan(1))
      add(turn_.spawn(Ship::docked_at(settings_, hull, settings_.home, birthday()), turn_.player()));
  }

  void collect_dues() {
    earn(settings_.factions[turn_.player() - 1].dues);
    turn_.remind(seconds(60), CollectDues{});
  }

  std::vector<Stored>::iterator store_of(uint8_t site, uint8_t good) {
    return std::ranges::find_if(company_.stores,
                                [&](const Stored& held) { return held.site == site && held.good == good; });
  }

  // What a full store cannot take is sold.
  void store(const Stored& lot) {
    auto held = store_of(lot.site, lot.good);
    const int32_t room = company_.standing ? 0 : most_tonnes - (held == company_.stores.end() ? 0 : held->amount);
    const int32_t kept = std::min(lot.amount, room);
    if (kept < lot.amount)
      turn_.send_far({Exchange::id()}, Sell{{lot.good, lot.amount - kept}, lot.site, turn_.player()});
    if (kept == 0) return;
    if (held == company_.stores.end()) held = company_.stores.insert(held, {{lot.good, 0}, lot.site});
    held->amount += kept;
  }

  void sell(const SellStores& sale) {
    const auto held = store_of(sale.site, sale.good);
    if (held == company_.stores.end()) return;
    turn_.send_far({Exchange::id()}, Sell{*held, sale.site, turn_.player()});
    company_.stores.erase(held);
  }

  void buy(Buy purchase) {
    purchase.budget = std::min(company_.credits, 2 * int64_t{settings_.goods[purchase.good].price} * purchase.amount);
    company_.credits -= purchase.budget;
    turn_.send_far({Exchange::id()}, purchase);
  }

  void build(const Build& order) {
    const Hull& hull = settings_.hulls[order.hull];
    if (company_.credits < hull.price) return turn_.tell(Denied{"a " + hull.name + " costs more than you have"});
    if (company_.ships.size() >= most_ships) return turn_.tell(Denied{"your fleet is as large as it may be"});
    company_.credits -= hull.price;
    add(turn_.spawn(Ship::docked_at(settings_, order.hull, order.site, birthday()), turn_.player()));
  }

  void mourn(Id ship, const Wrecked& wreck) {
    std::erase(company_.ships, ship);
    turn_.tell(Lost{wreck.hull});
    if (company_.flying == ship) company_.flying = company_.ships.empty() ? Id::none : company_.ships.front();
    if (company_.standing) {
      turn_.remind(seconds(is_faction() ? static_cast<uint32_t>(settings_.rules.replace_seconds) : 1),
                   Replace{wreck.hull, wreck.orders});
    } else if (company_.ships.empty()) {
      turn_.remind(seconds(seconds_to_rescue), Replace{});
    }
  }

  void replace(const Replace& replacement) {
    if (!company_.standing) {
      if (company_.founded && company_.ships.empty()) launch_first_ship();
      return;
    }
    const int64_t price = is_faction() ? settings_.hulls[replacement.hull].price : 0;
    if (company_.credits < price)
      return turn_.remind(seconds(static_cast<uint32_t>(settings_.rules.replace_seconds)), replacement);
    company_.credits -= price;
    const bool has_post = replacement.orders.goal.frame != no_frame;
    const Spot post = has_post ? replacement.orders.goal : Spot{settings_.sites[settings_.home].celestial};
    Ship ship = Ship::arriving_at(settings_, replacement.hull, near(post, starting_distance), birthday());
    ship.orders = replacement.orders;
    add(turn_.spawn(ship, turn_.player()));
  }

  Company& company_;
  ServiceTurn& turn_;
  const Settings& settings_;
};

}  // namespace

void Company::validate(Validator& check) const {
  for (const Stored& lot : stores) lot.validate(check);
}

void Company::describe(Describe<Company>& company) {
  company.name("company_books");
  company.field("credits", &Company::credits).range(0, richest);
  company.field("flying", &Company::flying);
  company.field("ships", &Company::ships).at_most(most_ships);
  company.field("stores", &Company::stores).at_most(most_sites * most_goods);
  company.field("founded", &Company::founded);
  company.field("standing", &Company::standing);
}

void Company::step(ServiceTurn& turn) {
  CompanyTurn books(*this, turn);
  for (const Mail& mail : turn.inbox()) books.read(mail);
}

}  // namespace drift
