// A bare loopback client that can misbehave, and patient readers of events.
#pragma once

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/refusal.h"
#include "net/web_server.h"

namespace myriad::net {

inline constexpr std::chrono::seconds patience(20);

inline bool mentions(std::string_view text, std::string_view part) { return text.find(part) != std::string::npos; }

inline int status_of(const std::string& response) {
  return response.size() < 12 ? 0 : std::stoi(response.substr(9, 3));
}

template <class Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
  return "no refusal";
}

struct Folder {
  Folder() {
    std::string name = std::filesystem::temp_directory_path() / "myriad-net-XXXXXX";
    path = mkdtemp(name.data());
  }
  ~Folder() { std::filesystem::remove_all(path); }
  std::filesystem::path path;
};

class Events {
 public:
  explicit Events(Network& network) : network_(network) {}

  Event next(Event::Type expected) {
    if (waiting_.empty()) {
      for (Event& event : network_.poll(patience)) waiting_.push_back(std::move(event));
    }
    if (waiting_.empty()) throw std::runtime_error("no event came");
    Event event = std::move(waiting_.front());
    waiting_.pop_front();
    EXPECT_EQ(event.type, expected) << event.data.substr(0, 200);
    return event;
  }

 private:
  Network& network_;
  std::deque<Event> waiting_;
};

class RawClient {
 public:
  explicit RawClient(uint16_t port) : descriptor_(socket(AF_INET, SOCK_STREAM, 0)) {
    const timeval limit{.tv_sec = patience.count(), .tv_usec = 0};
    setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    EXPECT_EQ(connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
  }
  RawClient(const RawClient&) = delete;
  ~RawClient() { ::close(descriptor_); }

  size_t write(std::string_view bytes) {
    const ssize_t sent = ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    const size_t count = sent < 0 ? 0 : static_cast<size_t>(sent);
    bytes_written += count;
    return count;
  }

  // Shorter only at the end of the stream.
  std::string read(size_t count) {
    std::string bytes(count, '\0');
    const ssize_t got = count == 0 ? 0 : recv(descriptor_, bytes.data(), count, MSG_WAITALL);
    EXPECT_FALSE(got < 0 && errno == EAGAIN) << "the server neither wrote nor closed";
    bytes.resize(got < 0 ? 0 : static_cast<size_t>(got));
    bytes_read += bytes.size();
    return bytes;
  }

  std::string response(bool with_body = true) {
    std::string text;
    while (!text.ends_with("\r\n\r\n")) {
      const std::string next = read(1);
      if (next.empty()) return text;
      text += next;
    }
    const size_t length = text.find("Content-Length: ");
    return length == std::string::npos || !with_body ? text : text + read(std::stoul(text.substr(length + 16)));
  }

  std::string get(const std::string& path, const std::string& headers = "") {
    write("GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\n" + headers + "\r\n");
    return response();
  }

  std::string upgrade(const std::string& headers = "", const std::string& subprotocols = "test") {
    return get("/ws",
               "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
               "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Protocol: " +
                   subprotocols + "\r\n" + headers);
  }

  std::string host = "game.test";
  size_t bytes_written = 0;
  size_t bytes_read = 0;

 private:
  int descriptor_;
};

// Masked with zeros, as from a client. The payload must be under 65,536 bytes.
inline std::string frame(uint8_t first_byte, const std::string& payload) {
  const size_t size = payload.size();
  std::string bytes{static_cast<char>(first_byte), static_cast<char>(0x80U | std::min<size_t>(size, 126))};
  if (size >= 126) bytes += {static_cast<char>(size >> 8U), static_cast<char>(size)};
  return bytes + std::string(4, '\0') + payload;
}

}  // namespace myriad::net
