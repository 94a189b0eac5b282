// How a role tells whoever started it that it is alive, by systemd's notification protocol.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>

#include "base/clock.h"

namespace myriad::cluster {

// Does nothing unless NOTIFY_SOCKET is set.
class Notifier {
 public:
  Notifier();
  Notifier(const Notifier&) = delete;
  Notifier& operator=(const Notifier&) = delete;
  ~Notifier();

  void ready(const std::string& status) const;
  // Call often. If the next call does not come in that time, the process has hung.
  void ping_watchdog(Clock::Time watchdog_timeout);

 private:
  void send(const std::string& lines) const;

  std::string path_;
  int socket_ = -1;
  Clock::Time timeout_{};
  Clock::Time next_at_{};
};

struct Notification {
  pid_t sender = 0;
  std::optional<std::string> status;
  std::optional<Clock::Time> watchdog_timeout;
};

// Sets NOTIFY_SOCKET, so make it before any thread. Throws a Refusal.
class NotificationSocket {
 public:
  NotificationSocket();
  NotificationSocket(const NotificationSocket&) = delete;
  NotificationSocket& operator=(const NotificationSocket&) = delete;
  ~NotificationSocket();

  std::optional<Notification> receive(Clock::Time longest_wait) const;

 private:
  int socket_;
};

}  // namespace myriad::cluster
