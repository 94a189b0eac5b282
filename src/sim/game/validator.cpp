#include "myriad/sim/validator.h"

namespace myriad {

void Validator::refuse(std::string reason) {
  if (refusal_.empty()) refusal_ = std::move(reason);
}

void Validator::index(std::string_view field, size_t number, size_t count) {
  if (count == 0) return refuse(std::string(field) + ": this world has none");
  range(field, static_cast<int64_t>(number), 0, static_cast<int64_t>(count) - 1);
}

void Validator::range(std::string_view field, int64_t number, int64_t least, int64_t most) {
  if (number >= least && number <= most) return;
  refuse(std::string(field) + ": found " + std::to_string(number) + ", expected " + std::to_string(least) + " to " +
         std::to_string(most));
}

void Validator::player(std::string_view field, Player number) {
  if (number > last_player || (number != 0 && exists_ && !exists_(number)))
    refuse(std::string(field) + ": there is no player " + std::to_string(number));
}

void Validator::needs_sender(std::string_view who) {
  if (sender_ == Id::none) refuse("only " + std::string(who) + " can send it");
}

}  // namespace myriad
