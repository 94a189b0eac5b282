// Owns the I/O thread. Its public functions run on the caller's thread, and hand their work across.
#pragma once

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <thread>

#include "net/udp/udp.h"
#include "net/websockets/session.h"

namespace myriad::net::websockets {

inline constexpr auto patrol_interval = std::chrono::milliseconds(250);
inline constexpr auto longest_farewell = std::chrono::milliseconds(500);

template <class Interface, class UdpHalf>
class ThreadedNetwork : public Interface {
 public:
  std::vector<Event> poll(std::chrono::microseconds longest_wait) override {
    Mailbox::Delivery delivery = hub_.mailbox.take(longest_wait);
    for (const Connection connection : delivery.resumed) {
      if (is_udp(connection)) {
        udp_->resume(connection);
        continue;
      }
      post([this, connection] {
        if (const auto session = find(connection)) session->resume();
      });
    }
    return std::move(delivery.events);
  }

  void send(std::vector<Outgoing> messages) override {
    if (messages.empty()) return;
    hub_.mailbox.count_queued(messages);
    if (udp_) udp_->send_own(messages);
    if (messages.empty()) return;
    post([this, batch = std::move(messages)]() mutable {
      for (Outgoing& message : batch) {
        if (const auto session = find(message.connection)) session->send(std::move(message));
      }
    });
  }

  void close(Connection connection, std::string reason) override {
    if (udp_ && is_udp(connection)) return udp_->close(connection, std::move(reason));
    post([this, connection, reason = std::move(reason)] {
      if (const auto session = find(connection)) session->close(websocket::close_code::normal, reason);
    });
  }

  Traffic traffic(Connection connection) const override { return hub_.mailbox.traffic(connection); }

 protected:
  template <class Options>
  explicit ThreadedNetwork(const Options& options) : hub_(options) {}

  void post(std::function<void()> work) { asio::post(hub_.io, std::move(work)); }

  void start() {
    patrol();
    thread_ = std::thread([this] { hub_.io.run(); });
  }

  // Returns once every handler has run, so that none outlives what it refers to.
  void stop(const std::string& reason) {
    udp_.reset();
    post([this, reason] {
      give_up_at_ = Clock::now() + longest_farewell;
      hub_.on_empty = [this] { timer_.cancel(); };
      for (const auto& session : all()) session->close(websocket::close_code::going_away, reason);
      timer_.cancel();
    });
    thread_.join();
  }

  Hub hub_;
  std::unique_ptr<UdpHalf> udp_;

 private:
  std::shared_ptr<Session> find(Connection connection) const {
    const auto found = hub_.sessions.find(connection);
    return found == hub_.sessions.end() ? nullptr : found->second;
  }

  // A copy, because sessions remove themselves.
  std::vector<std::shared_ptr<Session>> all() const {
    std::vector<std::shared_ptr<Session>> sessions;
    sessions.reserve(hub_.sessions.size());
    for (const auto& entry : hub_.sessions) sessions.push_back(entry.second);
    return sessions;
  }

  void patrol() {
    hub_.on_patrol();
    const Clock::time_point now = Clock::now();
    for (const auto& session : all()) now >= give_up_at_ ? session->finish({}) : session->patrol(now);
    if (give_up_at_ != Clock::time_point::max() && hub_.sessions.empty()) return;
    timer_.expires_after(patrol_interval);
    timer_.async_wait([this](Error) { patrol(); });
  }

  asio::steady_timer timer_{hub_.io};
  Clock::time_point give_up_at_ = Clock::time_point::max();
  std::thread thread_;
};

}  // namespace myriad::net::websockets
