#include "server/roster.h"

#include <sodium.h>

#include <stdexcept>

namespace myriad {
namespace {

std::string random_token() {
  std::array<unsigned char, 24> bytes{};
  randombytes_buf(bytes.data(), bytes.size());
  std::array<char, 2 * 24 + 1> text{};
  return sodium_bin2hex(text.data(), text.size(), bytes.data(), bytes.size());
}

}  // namespace

Roster::Roster(Seats seats) : seats_(seats), last_player_(seats.scripted) {
  if (sodium_init() < 0) throw std::runtime_error("libsodium could not start");
  randombytes_buf(key_.data(), key_.size());
}

Roster::Digest Roster::digest_of(const protocol::Login& login) const {
  const std::string text = login.name + '\0' + login.password;
  Digest digest{};
  crypto_generichash(digest.data(), digest.size(), reinterpret_cast<const unsigned char*>(text.data()), text.size(),
                     key_.data(), key_.size());
  return digest;
}

Result<Roster::Admission> Roster::admit(const protocol::Login& login) {
  if (!login.token.empty()) {
    const auto known = tokens_.find(login.token);
    if (known == tokens_.end()) return Error{"the token is unknown or has expired"};
    return enter(known->second, false);
  }
  if (login.name.empty()) return login.password.empty() ? enrol(true) : Error{"a password needs a name"};
  if (const auto known = names_.find(login.name); known != names_.end()) {
    const bool right =
        sodium_memcmp(digest_of(login).data(), members_.at(known->second).password.data(), sizeof(Digest)) == 0;
    if (right) return enter(known->second, false);
    if (login.create) return Error{"that name is taken"};
  }
  if (!login.create) return Error{"wrong name or password"};
  if (login.password.empty()) return Error{"a new account needs a password"};
  Result<Admission> admission = enrol(false);
  if (!admission) return admission;
  names_[login.name] = admission->player;
  members_.at(admission->player).password = digest_of(login);
  return admission;
}

// A scenario's seat that nobody has had, then one that a guest has left, and only then a new player.
Result<Roster::Admission> Roster::enrol(bool guest) {
  Player player = seats_taken_ < seats_.open ? ++seats_taken_ : 0;
  for (auto seat = members_.begin(); player == 0 && seat != members_.end() && seat->first <= seats_.open; ++seat) {
    if (seat->second.guest && seat->second.connections == 0) player = seat->first;
  }
  const bool newcomer = player == 0;
  if (newcomer && members_.size() >= most_players) return Error{"the world is full"};
  if (newcomer) player = ++last_player_;
  tokens_.erase(members_[player].token);
  members_[player] = {.guest = guest, .token = random_token()};
  tokens_[members_[player].token] = player;
  return enter(player, newcomer);
}

Roster::Admission Roster::enter(Player player, bool newcomer) {
  Member& member = members_.at(player);
  ++member.connections;
  return {player, newcomer, member.token};
}

void Roster::leave(Player player) { --members_.at(player).connections; }

bool Roster::is_present(Player player) const {
  const auto member = members_.find(player);
  return member != members_.end() && member->second.connections != 0;
}

}  // namespace myriad
