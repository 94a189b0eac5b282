// The players that this user has been on one server, most recent first. One address may serve several worlds in turn,
// so a token that is refused today is kept.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace myriad::cli {

struct SavedLogin {
  std::string token;
  bool guest = true;
  std::string name;  // As others see it.
};

bool looks_like_a_token(std::string_view text);

// Each function throws a Refusal that names the file.
class SavedLogins {
 public:
  static constexpr size_t most = 1000;

  explicit SavedLogins(const std::string& url);

  std::vector<SavedLogin> read() const;
  void put_first(const SavedLogin& login) const;
  void remove(const std::string& token) const;

 private:
  void rewrite(const std::string& dropped_token, std::vector<SavedLogin> first) const;

  std::filesystem::path file_;
};

}  // namespace myriad::cli
