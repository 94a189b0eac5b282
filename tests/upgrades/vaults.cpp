// A game in three editions, with the real commands. A test picks one by changing a byte in a copy of the program, and
// so has builds of different rules without compiling.
#include <cstdio>
#include <cstdlib>

#include "cli/commands.h"
#include "myriad/game.h"

namespace {

using namespace myriad;

const volatile char edition_mark[] = "VAULTS-EDITION=1";

struct Rates {
  static void describe(Describe<Rates>& /*rates*/) {}
};

struct Deposit {
  int32_t amount = 0;

  static void describe(Describe<Deposit>& deposit) {
    deposit.name("deposit");
    deposit.field("amount", &Deposit::amount).range(0, 1000);
  }
};

// The first counts coins. It crashes on a deposit of 13, and on one of 99 dies in a way that names no rule. The second
// calls them gold, and doubles each deposit. The third holds at most 10.
template <int Edition>
struct Vault {
  int32_t held = 0;

  void step(Turn& turn) {
    for (const Mail& mail : turn.inbox()) {
      const auto* deposit = mail.as<Deposit>();
      if (deposit == nullptr) continue;
      if (Edition == 1 && deposit->amount == 13) std::abort();
      if (Edition == 1 && deposit->amount == 99) std::_Exit(1);
      if (deposit->amount == 7) std::puts("rules may print");
      held += deposit->amount * (Edition == 2 ? 2 : 1);
    }
    turn.sleep();
  }

  Look look() const {
    static constexpr std::array<std::string_view, 1> names = {"held"};
    return {.kind = "vault", .radius = 90, .detail_names = names, .details = {held}};
  }

  static void describe(Describe<Vault>& vault) {
    vault.name("vault");
    if (Edition == 1) {
      vault.field("coins", &Vault::held);
    } else {
      vault.field("gold", &Vault::held).range(0, Edition == 3 ? 10 : 1'000'000).renamed_from("coins");
    }
  }
};

}  // namespace

int main(int argc, char** argv) {
  const int edition = edition_mark[sizeof edition_mark - 2] - '0';
  Game game;
  game.name = "vaults";
  game.source_hash = static_cast<uint64_t>(edition);
  game.land = {.width = 96, .height = 96};
  game.set_balance<Rates>();
  if (edition == 1) game.add_avatar<Vault<1>, Deposit>();
  if (edition == 2) game.add_avatar<Vault<2>, Deposit>();
  if (edition == 3) game.add_avatar<Vault<3>, Deposit>();
  return cli::dispatch("vaults", cli::all_commands({&game}), argc, argv);
}
