#include "server/accounts/password_hasher.h"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "server/accounts/unicode.h"

namespace myriad {

PasswordHasher::PasswordHasher(const AccountRules& rules, size_t most_waiting)
    : rules_(rules), most_waiting_(most_waiting) {
  if (sodium_init() < 0) throw std::runtime_error("libsodium could not start");
  thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
}

PasswordHasher::~PasswordHasher() = default;

bool PasswordHasher::submit(std::string password, std::string known_hash, Done done) {
  if (waiting() >= most_waiting_) return false;
  callbacks_.push_back(std::move(done));
  const std::scoped_lock lock(mutex_);
  jobs_.push_back({std::move(password), std::move(known_hash)});
  arrival_.notify_one();
  return true;
}

void PasswordHasher::deliver() {
  std::unique_lock lock(mutex_);
  const std::vector<std::string> results = std::exchange(results_, {});
  lock.unlock();
  for (const std::string& hash : results) {
    const Done done = std::move(callbacks_.front());
    callbacks_.pop_front();
    done(hash);
  }
}

void PasswordHasher::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (arrival_.wait(lock, stop, [this] { return !jobs_.empty(); }) && !stop.stop_requested()) {
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    std::string hash = hash_for(job);
    sodium_memzero(job.password.data(), job.password.size());
    lock.lock();
    results_.push_back(std::move(hash));
  }
}

std::string PasswordHasher::hash_for(const Job& job) const {
  if (!job.known_hash.empty()) {
    const auto is_right = [&](const std::string& spelling) {
      return crypto_pwhash_str_verify(job.known_hash.c_str(), spelling.data(), spelling.size()) == 0;
    };
    return std::ranges::any_of(password_spellings(job.password), is_right) ? job.known_hash : "";
  }
  const std::string password = normal_password(job.password);
  std::array<char, crypto_pwhash_STRBYTES> hash{};
  const int failed = crypto_pwhash_str_alg(hash.data(), password.data(), password.size(), rules_.argon2_passes,
                                           size_t{rules_.argon2_kibibytes} * 1024, crypto_pwhash_ALG_ARGON2ID13);
  return failed == 0 ? hash.data() : "";
}

}  // namespace myriad
