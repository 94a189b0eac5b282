// Argon2id on one thread of its own, so that passwords cost the tick nothing and memory stays at one hash's worth.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "server/config.h"

namespace myriad {

class PasswordHasher {
 public:
  // Given the password's hash; empty if the password is wrong, or there was no memory to hash it.
  using Done = std::function<void(const std::string& hash)>;

  PasswordHasher(const AccountRules& rules, size_t most_waiting);
  ~PasswordHasher();

  // Checks the password against `known_hash`, or makes a new hash if that is empty. False if the queue is full.
  bool submit(std::string password, std::string known_hash, Done done);
  // Calls back, on the caller's thread, for each job that has finished.
  void deliver();
  size_t waiting() const { return callbacks_.size(); }

 private:
  struct Job {
    std::string password;
    std::string known_hash;
  };

  void work(const std::stop_token& stop);
  std::string hash_for(const Job& job) const;

  AccountRules rules_;
  size_t most_waiting_;
  std::deque<Done> callbacks_;  // In the jobs' order.

  std::mutex mutex_;
  std::condition_variable_any arrival_;
  std::deque<Job> jobs_;
  std::vector<std::string> results_;
  std::jthread thread_;
};

}  // namespace myriad
