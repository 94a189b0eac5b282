#include "drift/rules/exchange.h"

#include "drift/rules/company.h"

namespace drift {
namespace {

constexpr uint32_t ticks_between_stocktakes = seconds(10);
constexpr int32_t glut = 2000;

size_t recordings_of(uint8_t site, uint8_t good) { return site * most_goods + good; }

// From one and a half times the good's price with none in stock, to half of it in a glut.
int32_t price_at(const Good& good, int32_t stock) {
  return good.price * (3 * glut - 2 * std::min(stock, glut)) / (2 * glut);
}

void take_in(Exchange& exchange, ServiceTurn& turn, const Sell& sale) {
  const auto& settings = turn.settings<Settings>();
  int64_t credits = 0;
  int32_t left = sale.amount;
  for (; left > 0 && exchange.stock(settings, sale.site, sale.good) < glut; --left) {
    credits += exchange.offers(settings, sale.site, sale.good);
    ++exchange.surpluses[recordings_of(sale.site, sale.good)];
  }
  turn.send_far({service_id<Company>(sale.seller)},
                Paid{credits + int64_t{left} * exchange.offers(settings, sale.site, sale.good)});
}

void give_out(Exchange& exchange, ServiceTurn& turn, Id buyer, const Buy& purchase) {
  const auto& settings = turn.settings<Settings>();
  Delivered bought = {{purchase.good, 0}, purchase.site};
  int64_t change = purchase.budget;
  for (; bought.amount < purchase.amount && exchange.stock(settings, purchase.site, purchase.good) > 0;
       ++bought.amount) {
    const int32_t price = exchange.asks(settings, purchase.site, purchase.good);
    if (price > change) break;
    change -= price;
    --exchange.surpluses[recordings_of(purchase.site, purchase.good)];
  }
  turn.send_far({purchase.ship}, bought);
  turn.send_far({buyer}, Paid{change});
}

}  // namespace

void Exchange::describe(Describe<Exchange>& exchange) {
  exchange.name("exchange");
  exchange.field("surpluses", &Exchange::surpluses).at_most(most_sites * most_goods).range(-glut, glut);
}

const Exchange& Exchange::in(const Survey& survey) {
  static const Exchange untouched;
  const auto* found = survey.service<Exchange>(nobody);
  return found != nullptr ? *found : untouched;
}

int32_t Exchange::stock(const Settings& settings, uint8_t site, uint8_t good) const {
  const Site& place = settings.sites[site];
  const int32_t usual = good == place.makes ? glut * 9 / 10 : good == place.needs ? glut / 10 : glut / 2;
  return std::max(usual + (surpluses.empty() ? 0 : surpluses[recordings_of(site, good)]), 0);
}

int32_t Exchange::asks(const Settings& settings, uint8_t site, uint8_t good) const {
  return price_at(settings.goods[good], stock(settings, site, good)) + 1;
}

int32_t Exchange::offers(const Settings& settings, uint8_t site, uint8_t good) const {
  return price_at(settings.goods[good], stock(settings, site, good) + 1) * 9 / 10;
}

void Exchange::step(ServiceTurn& turn) {
  if (surpluses.empty()) turn.remind(ticks_between_stocktakes, Stocktake{});
  surpluses.resize(most_sites * most_goods);
  for (const Mail& mail : turn.inbox()) {
    if (const auto* sale = mail.as<Sell>()) {
      take_in(*this, turn, *sale);
    } else if (const auto* purchase = mail.as<Buy>()) {
      give_out(*this, turn, mail.sender, *purchase);
    } else if (mail.as<Stocktake>() != nullptr) {
      for (int32_t& surplus : surpluses) surplus = surplus * 31 / 32;
      turn.remind(ticks_between_stocktakes, Stocktake{});
    }
  }
}

}  // namespace drift
