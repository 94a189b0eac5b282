// Tells the time that a server spends working from the time that it spends waiting.
#pragma once

#include <ctime>

#include "net/network.h"

namespace myriad::bench {

inline double clock_ms(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) * 1e-6;
}

class TimedNetwork : public net::Network {
 public:
  explicit TimedNetwork(net::Network& real) : real_(real) {}

  std::vector<net::Event> poll(std::chrono::microseconds longest_wait) override {
    const double start = clock_ms(CLOCK_MONOTONIC);
    std::vector<net::Event> events = real_.poll(longest_wait);
    waited_ms_ += clock_ms(CLOCK_MONOTONIC) - start;
    return events;
  }
  void send(std::vector<net::Outgoing> messages) override { real_.send(std::move(messages)); }
  void close(net::Connection connection, std::string reason) override { real_.close(connection, std::move(reason)); }
  net::Traffic traffic(net::Connection connection) const override { return real_.traffic(connection); }

  double waited_ms() const { return waited_ms_; }

 private:
  net::Network& real_;
  double waited_ms_ = 0;
};

}  // namespace myriad::bench
