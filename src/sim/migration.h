// Opens state that was written under another description of a game. Kinds, messages, services, fields and choices
// are matched by name; what is new starts from its default, and what is gone is dropped.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "schema/conversion.h"
#include "schema/stored_types.h"
#include "sim/world.h"

namespace myriad {

class Migration {
 public:
  // From what `Game::description` gave. When that is still the game's, carrying changes nothing and costs nothing.
  static Result<std::unique_ptr<Migration>> plan(std::string_view description, const Game& game);

  bool needed() const { return needed_; }
  // Decode with this, which may have no rules, and then carry what it gave.
  const Game& source() const { return needed_ ? old_ : game_; }
  Charter carry(Charter charter);
  std::vector<Parcel> carry(std::vector<Parcel> entities);
  World::Backstage carry(World::Backstage backstage);

  // A line for each difference, with what it did to the state carried so far.
  std::vector<std::string> report() const;

 private:
  // Where one of the old game's bodies or services goes.
  struct Heir {
    std::string title;
    std::optional<size_t> number;
    std::optional<Conversion> conversion;
    uint64_t dropped = 0;
  };

  explicit Migration(const Game& game) : game_(game) {}

  std::optional<Error> rebuild(std::string_view description);
  void match(const std::vector<const Type*>& before, const std::vector<std::string>& titles_before,
             const std::vector<const Type*>& now, const std::vector<std::string>& titles_now, std::vector<Heir>& heirs);
  Id renamed(Id id) const;
  std::shared_ptr<void> carry(Heir& heir, const Type& type, const void* value);
  // False when its body is of a type that is gone.
  bool carry(Envelope& envelope);

  const Game& game_;
  bool needed_ = false;
  StoredTypes types_;
  Game old_;
  std::vector<size_t> kind_bodies_;
  std::vector<Heir> bodies_;
  std::vector<Heir> services_;
  std::vector<std::string> additions_;
  Conversion::Rename rename_ = [this](Id id) { return renamed(id); };
};

}  // namespace myriad
