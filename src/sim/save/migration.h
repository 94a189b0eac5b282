// Opens state that was written under another description of a game. Kinds, messages, services, fields and choices
// are matched by name, present or former. What is new starts from its default; what is gone is dropped, and counted.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "schema/conversion.h"
#include "schema/stored_types.h"
#include "sim/simulation.h"

namespace myriad {

class Migration {
 public:
  // From what `Game::description` gave. When that is still the game's, carrying changes nothing and costs nothing.
  // It refuses what a later version of the game wrote.
  static Result<std::unique_ptr<Migration>> plan(std::string_view description, const Game& game);

  bool needed() const { return needed_; }
  // Decode with this, which may have no rules, and then carry what it gave.
  const Game& source() const { return needed_ ? old_ : game_; }
  Charter carry(Charter charter);
  std::vector<EntityCopy> carry(std::vector<EntityCopy> entities);
  Simulation::GlobalState carry(Simulation::GlobalState globals);
  std::vector<FarMessage> carry(std::vector<FarMessage> far_messages);

  // Each difference, with what it has cost of the state carried so far.
  MigrationReport report() const;

 private:
  // Where one of the old game's bodies or services goes.
  struct Mapping {
    std::string title;
    std::optional<size_t> number;
    std::optional<Conversion> conversion;
    uint64_t dropped = 0;
  };

  explicit Migration(const Game& game) : game_(game) {}

  std::optional<Error> rebuild(std::string_view description);
  template <class Entry>
  void match(std::vector<Entry> detail::GameTables::* table, std::vector<Mapping>& mappings);
  Id renamed(Id id) const;
  std::shared_ptr<void> carry(Mapping& mapping, const Type& type, const void* value);
  // False when its body is of a type that is gone.
  bool carry(PendingMessage& envelope);

  const Game& game_;
  bool needed_ = false;
  StoredTypes types_;
  Game old_;
  std::vector<size_t> kind_bodies_;
  std::vector<Mapping> bodies_;
  std::vector<Mapping> services_;
  std::vector<std::string> notes_;  // Differences that cost nothing.
  Conversion::Rename rename_ = [this](Id id) { return renamed(id); };
};

}  // namespace myriad
