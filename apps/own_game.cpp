// An author's game: their `define_game`, and what cmake/package/identity.cmake wrote of their files.
#include "myriad/game.h"

extern const char* const myriad_own_name;
extern const unsigned long long myriad_own_hash;
extern const char* const myriad_own_balance;

namespace {

struct NoSettings {
  static void describe(myriad::Describe<NoSettings>& /*nothing*/) {}
};

}  // namespace

const myriad::Game& myriad::own_game() {
  static const Game own = [] {
    constexpr uint64_t engine_hash =
#include "source_hash.inc"
        ;
    Game game;
    define_game(game);
    game.name = myriad_own_name;
    game.source_hash = hash_of(engine_hash, uint64_t{myriad_own_hash});
    game.default_balance = myriad_own_balance;
    if (game.settings == nullptr) game.set_balance<NoSettings>();
    return game;
  }();
  return own;
}
