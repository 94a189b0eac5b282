// A tiny game for testing storage. Couriers walk east across regions, and pay coins to each other and to their bank
// by far messages. No coin is ever made or lost except by an input, so a lost or doubled message shows in the total.
//
// couriers-1.save and couriers-1.db were written under these descriptions, and must load whatever becomes of them.
#pragma once

#include <vector>

#include "myriad/game.h"
#include "sim/query/region_lookup.h"

namespace myriad::couriers {

enum class Mood : uint8_t { calm, hasty, lost };
enum class Fault : uint8_t { none, crashes, spins, recurses };

struct Tariff {
  int32_t pace = 60;
  std::string motto = "née to deliver";
  std::vector<std::string> towns;

  static void describe(Describe<Tariff>& tariff) {
    tariff.name("tariff");
    tariff.field("pace", &Tariff::pace).range(0, 64);
    tariff.field("motto", &Tariff::motto);
    tariff.field("towns", &Tariff::towns);
  }
};

struct Coins {
  int32_t count = 0;

  static void describe(Describe<Coins>& coins) {
    coins.name("coins");
    coins.field("count", &Coins::count).range(0, 1'000'000);
  }
};

struct Curse {
  Fault fault = Fault::none;

  static void describe(Describe<Curse>& curse) {
    curse.name("curse");
    curse.field("fault", &Curse::fault).choices({"none", "crashes", "spins", "recurses"});
  }
};

struct Courier {
  Id partner = Id::none;
  Id bank = Id::none;
  int32_t coins = 100;
  Mood mood = Mood::hasty;
  Fault fault = Fault::none;
  Point start = {3, -5};
  Bounded<int16_t, 4> receipts;
  Point stride;
  bool laden = true;

  void step(Turn& turn);
  void removed(Turn& turn) const;
  bool wakes(View& /*view*/) const { return false; }
  Look look(const Tariff& /*tariff*/) const { return {}; }
  static void describe(Describe<Courier>& courier) {
    courier.name("courier");
    courier.field("partner", &Courier::partner);
    courier.field("bank", &Courier::bank);
    courier.field("coins", &Courier::coins).range(0, 1'000'000);
    courier.field("mood", &Courier::mood).choices({"calm", "hasty", "lost"});
    courier.field("fault", &Courier::fault).choices({"none", "crashes", "spins", "recurses"});
    courier.field("start", &Courier::start);
    courier.field("receipts", &Courier::receipts).range(-1, 999);
    courier.field("stride", &Courier::stride).offset();
    courier.field("laden", &Courier::laden);
  }
};

// Sleeps, but for a timer.
struct Milestone {
  uint64_t chimes = 0;

  void step(Turn& turn);
  bool wakes(View& /*view*/) const { return false; }
  Look look(const Tariff& /*tariff*/) const { return {}; }
  static void describe(Describe<Milestone>& stone) {
    stone.name("milestone");
    stone.field("chimes", &Milestone::chimes);
  }
};

struct Bank {
  std::vector<Coins> deposits;

  void step(ServiceTurn& turn);
  static void describe(Describe<Bank>& bank) {
    bank.name("bank");
    bank.field("deposits", &Bank::deposits).at_most(100'000);
  }
};

inline constexpr size_t walkers = 6;
inline constexpr int32_t coins_each = 100;
// A bank that has taken in a deposit of so many crashes on every later turn.
inline constexpr int32_t ruinous_coins = 666'666;

const Game& game();
// Couriers belong to players 1 to `walkers`, and each milestone has a region to itself.
std::unique_ptr<Simulation> make_world(int64_t milestones = 4);
Id courier_id(size_t number);
Input input_to(Id to, Value body);
// A gift of one coin on every tick, and now and then a building or a new tariff.
std::vector<Input> inputs_for(Tick tick);
// In purses, in banks and on their way.
int64_t coins_in(const Simulation& world);

}  // namespace myriad::couriers
