// What the UDP server and clients share: a thread that owns the links, and runs what is posted to it.
#pragma once

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <map>
#include <mutex>
#include <set>
#include <system_error>
#include <thread>
#include <utility>

#include "net/udp/udp.h"
#include "net/udp/udp_link.h"

namespace myriad::net {

// A Link is a UdpLink with a `host()`, which several may share.
template <class Interface, class Link>
class UdpThread : public Interface {
 public:
  ~UdpThread() override {
    ::close(wakeup_fd_);
    ::close(readiness_);
  }

  void send_own(std::vector<Outgoing>& messages) override {
    const auto is_own = [](const Outgoing& message) { return is_udp(message.connection); };
    std::vector<Outgoing> own;
    for (Outgoing& message : messages) {
      if (is_own(message)) own.push_back({message.connection, false, std::move(message.data), message.reliable});
    }
    if (std::erase_if(messages, is_own) == 0) return;
    post([this, batch = std::move(own)]() mutable {
      for (Outgoing& message : batch) {
        if (Link* link = mark_for_service(message.connection)) link->send(std::move(message));
      }
    });
  }
  void close(Connection connection, std::string reason) override {
    post([this, connection, reason = std::move(reason)] {
      if (Link* link = mark_for_service(connection)) link->close(reason);
    });
  }
  void resume(Connection connection) override {
    post([this, connection] {
      if (Link* link = mark_for_service(connection)) link->resume();
    });
  }

 protected:
  explicit UdpThread(const UdpRules& rules) : rules_(rules) {
    if (readiness_ < 0 || wakeup_fd_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start UDP");
    watch(wakeup_fd_, nullptr);
  }

  virtual void handle(const ENetEvent& event) = 0;
  // Every `beat`, for each link that goes on.
  virtual void tend(Link& /*link*/, UdpLink::Time /*now*/) {}
  // Just before a finished link is destroyed.
  virtual void forget(Link& /*link*/) {}

  void post(std::function<void()> work) {
    const std::scoped_lock lock(mutex_);
    if (posted_.empty()) eventfd_write(wakeup_fd_, 1);
    posted_.push_back(std::move(work));
  }
  void watch(int descriptor, SealedHost* host) const {
    epoll_event interest = {.events = EPOLLIN, .data = {.ptr = host}};
    epoll_ctl(readiness_, EPOLL_CTL_ADD, descriptor, &interest);
  }
  void start() {
    thread_ = std::thread([this] {
      while (give_up_at_ == UdpLink::Time::max() || !links_.empty()) turn();
    });
  }
  void stop(const std::string& reason) {
    if (!thread_.joinable()) return;
    post([this, reason] {
      give_up_at_ = std::chrono::steady_clock::now() + longest_goodbye;
      for (auto& [connection, link] : links_) link->close(reason);
    });
    thread_.join();
  }

  UdpRules rules_;
  std::map<Connection, std::unique_ptr<Link>> links_;
  std::set<SealedHost*> to_service_;  // To be serviced on this turn.

 private:
  // How late a message may be sent again, or a deadline noticed.
  static constexpr std::chrono::milliseconds beat{20};
  static constexpr std::chrono::milliseconds longest_goodbye{250};

  // Finds a link, and has its host serviced on this turn.
  Link* mark_for_service(Connection connection) {
    const auto found = links_.find(connection);
    if (found == links_.end() || found->second->is_finished()) return nullptr;
    to_service_.insert(&found->second->host());
    return found->second.get();
  }

  void turn() {
    std::array<epoll_event, 256> ready{};
    const int count = epoll_wait(readiness_, ready.data(), ready.size(), links_.empty() ? -1 : int{beat.count()});
    for (int nth = 0; nth < count; ++nth) {
      if (auto* host = static_cast<SealedHost*>(ready[nth].data.ptr)) to_service_.insert(host);
    }
    for (const auto& work : take_posted()) work();
    const UdpLink::Time now = std::chrono::steady_clock::now();
    if (now >= next_beat_) patrol(now);
    for (SealedHost* host : std::exchange(to_service_, {}))
      host->service([this](const ENetEvent& event) { handle(event); });
  }

  std::vector<std::function<void()>> take_posted() {
    const std::scoped_lock lock(mutex_);
    eventfd_t ignored = 0;
    if (!posted_.empty()) eventfd_read(wakeup_fd_, &ignored);
    return std::exchange(posted_, {});
  }

  void patrol(UdpLink::Time now) {
    next_beat_ = now + beat;
    for (auto entry = links_.begin(); entry != links_.end();) {
      Link& link = *entry->second;
      now >= give_up_at_ ? link.finish("") : link.patrol(now);
      if (link.is_finished()) {
        forget(link);
        entry = links_.erase(entry);
      } else {
        tend(link, now);
        to_service_.insert(&link.host());
        ++entry;
      }
    }
  }

  int readiness_ = epoll_create1(EPOLL_CLOEXEC);
  int wakeup_fd_ = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  std::mutex mutex_;
  std::vector<std::function<void()>> posted_;
  UdpLink::Time next_beat_;
  UdpLink::Time give_up_at_ = UdpLink::Time::max();
  std::thread thread_;
};

}  // namespace myriad::net
