// Stands between one UDP client and a server on loopback, and does to each datagram what a test says.
#pragma once

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace myriad::net {

class UdpSocket {
 public:
  UdpSocket() : descriptor(socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0)) {
    sockaddr_in own = loopback(0);
    socklen_t size = sizeof own;
    auto* address = reinterpret_cast<sockaddr*>(&own);
    if (bind(descriptor, address, size) != 0 || getsockname(descriptor, address, &size) != 0) std::abort();
    port = ntohs(own.sin_port);
  }
  UdpSocket(const UdpSocket&) = delete;
  ~UdpSocket() { ::close(descriptor); }

  void send(uint16_t to, const std::string& datagram) const {
    const sockaddr_in address = loopback(to);
    sendto(descriptor, datagram.data(), datagram.size(), 0, reinterpret_cast<const sockaddr*>(&address),
           sizeof address);
  }

  // Returns the sender's port, or zero if nothing has come.
  uint16_t receive(std::string& datagram) const {
    sockaddr_in from{};
    socklen_t size = sizeof from;
    datagram.resize(8192);
    const ssize_t got =
        recvfrom(descriptor, datagram.data(), datagram.size(), 0, reinterpret_cast<sockaddr*>(&from), &size);
    datagram.resize(got < 0 ? 0 : static_cast<size_t>(got));
    return ntohs(from.sin_port);
  }

  int descriptor;
  uint16_t port = 0;

 private:
  static sockaddr_in loopback(uint16_t port) { return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}}; }
};

class UdpRelay {
 public:
  struct Copy {
    std::string datagram;
    std::chrono::milliseconds delay = {};
  };
  // Runs on the relay's thread.
  using Meddle = std::function<std::vector<Copy>(bool to_server, const std::string& datagram)>;

  UdpRelay(uint16_t server_port, Meddle meddle)
      : server_port_(server_port), meddle_(std::move(meddle)), thread_([this] {
          while (!stopping_) turn();
        }) {}
  ~UdpRelay() { stop(); }

  uint16_t port() const { return socket_.port; }
  void stop() {
    if (!stopping_.exchange(true)) thread_.join();
  }

 private:
  void turn() {
    pollfd interest = {.fd = socket_.descriptor, .events = POLLIN, .revents = 0};
    poll(&interest, 1, 1);
    const auto now = std::chrono::steady_clock::now();
    std::string datagram;
    while (const uint16_t from = socket_.receive(datagram)) {
      const bool to_server = from != server_port_;
      if (to_server) client_port_ = from;
      for (Copy& copy : meddle_(to_server, datagram))
        held_.insert({now + copy.delay, {to_server ? server_port_ : client_port_, std::move(copy.datagram)}});
    }
    for (; !held_.empty() && held_.begin()->first <= now; held_.erase(held_.begin()))
      socket_.send(held_.begin()->second.first, held_.begin()->second.second);
  }

  UdpSocket socket_;
  uint16_t server_port_;
  uint16_t client_port_ = 0;
  Meddle meddle_;
  std::multimap<std::chrono::steady_clock::time_point, std::pair<uint16_t, std::string>> held_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace myriad::net
