// A network and a clock that do only what a test tells them to.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/clock.h"
#include "net/network.h"

namespace myriad::testing {

class FakeClock : public Clock {
 public:
  Time now() const override { return time; }
  std::chrono::seconds calendar() const override {
    return std::chrono::days(20'000) + calendar_error + std::chrono::duration_cast<std::chrono::seconds>(time);
  }

  Time time{};
  std::chrono::seconds calendar_error{};
};

class FakeNetwork : public net::Network {
 public:
  struct Line {
    std::vector<std::string> queued;  // Sent by the server, and not yet read.
    uint64_t queued_bytes = 0;
    std::optional<std::string> closed_because;
  };

  // An empty address means a direct loopback client.
  net::Connection open(std::string_view subprotocol, const std::string& address = "") {
    const net::Connection connection = lines_.size() + 1;
    lines_[connection];
    events_.push_back({net::Event::Type::opened, connection, std::string(subprotocol),
                       address.empty() ? "127.0.0.1" : address, address.empty()});
    return connection;
  }
  void write(net::Connection connection, bool text, std::string data) {
    if (line(connection).closed_because) return;
    events_.push_back({text ? net::Event::Type::text : net::Event::Type::binary, connection, std::move(data)});
  }
  std::vector<std::string> read(net::Connection connection) {
    lines_.at(connection).queued_bytes = 0;
    return std::exchange(lines_.at(connection).queued, {});
  }
  const Line& line(net::Connection connection) const { return lines_.at(connection); }

  std::vector<net::Event> poll(std::chrono::microseconds /*longest_wait*/) override {
    return std::exchange(events_, {});
  }
  void send(std::vector<net::Outgoing> messages) override {
    for (net::Outgoing& message : messages) {
      Line& to = lines_.at(message.connection);
      if (to.closed_because) continue;
      to.queued_bytes += message.data.size();
      to.queued.push_back(std::move(message.data));
    }
  }
  void close(net::Connection connection, std::string reason) override {
    if (line(connection).closed_because) return;
    lines_.at(connection).closed_because = reason;
    events_.push_back({net::Event::Type::closed, connection, std::move(reason)});
  }
  net::Traffic traffic(net::Connection connection) const override {
    return {.bytes_queued = line(connection).queued_bytes};
  }

 private:
  std::map<net::Connection, Line> lines_;
  std::vector<net::Event> events_;
};

}  // namespace myriad::testing
