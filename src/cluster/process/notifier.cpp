#include "cluster/process/notifier.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <sstream>

#include "base/refusal.h"
#include "server/accounts/secrets.h"

namespace myriad::cluster {
namespace {

constexpr const char* notify_variable = "NOTIFY_SOCKET";
constexpr Clock::Time watchdog_period = std::chrono::milliseconds(250);

// A leading "@" stands for the abstract namespace.
struct LocalAddress {
  explicit LocalAddress(const std::string& path)
      : size(static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) +
                                    path.copy(address.sun_path, sizeof address.sun_path))) {
    if (path.starts_with('@')) address.sun_path[0] = 0;
  }
  const sockaddr* pointer() const { return reinterpret_cast<const sockaddr*>(&address); }

  sockaddr_un address = {.sun_family = AF_UNIX};
  socklen_t size;
};

int datagram_socket() { return socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0); }

}  // namespace

Notifier::Notifier() {
  if (const char* path = secure_getenv(notify_variable)) path_ = path;
  if (!path_.empty()) socket_ = datagram_socket();
}

Notifier::~Notifier() {
  if (socket_ >= 0) close(socket_);
}

void Notifier::send(const std::string& lines) const {
  if (socket_ < 0) return;
  const LocalAddress to(path_);
  sendto(socket_, lines.data(), lines.size(), MSG_NOSIGNAL, to.pointer(), to.size);
}

void Notifier::ready(const std::string& status) const { send("READY=1\nSTATUS=" + status); }

void Notifier::ping_watchdog(Clock::Time watchdog_timeout) {
  const Clock::Time now = SteadyClock().now();
  if (now < next_at_ && watchdog_timeout == timeout_) return;
  next_at_ = now + watchdog_period;
  timeout_ = watchdog_timeout;
  send(fmt::format("WATCHDOG=1\nWATCHDOG_USEC={}", watchdog_timeout.count()));
}

NotificationSocket::NotificationSocket() : socket_(datagram_socket()) {
  const std::string path = "@myriad-" + random_secret(12);
  const LocalAddress own(path);
  const int on = 1;
  if (bind(socket_, own.pointer(), own.size) != 0 || setsockopt(socket_, SOL_SOCKET, SO_PASSCRED, &on, sizeof on) != 0)
    throw Refusal("cannot open a socket to watch the roles by: " + std::generic_category().message(errno));
  setenv(notify_variable, path.c_str(), 1);  // NOLINT(concurrency-mt-unsafe): there is no other thread yet.
}

NotificationSocket::~NotificationSocket() { close(socket_); }

std::optional<Notification> NotificationSocket::receive(Clock::Time longest_wait) const {
  pollfd wanted = {.fd = socket_, .events = POLLIN};
  poll(&wanted, 1, static_cast<int>(longest_wait.count() / 1000));
  std::array<char, 1024> text{};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(ucred))> control{};
  iovec into = {text.data(), text.size()};
  msghdr message = {.msg_iov = &into, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
  const ssize_t size = recvmsg(socket_, &message, MSG_CMSG_CLOEXEC);
  const cmsghdr* header = size > 0 ? CMSG_FIRSTHDR(&message) : nullptr;
  if (header == nullptr || header->cmsg_type != SCM_CREDENTIALS) return std::nullopt;
  ucred sender{};
  std::memcpy(&sender, CMSG_DATA(header), sizeof sender);

  Notification notification = {.sender = sender.pid};
  std::istringstream lines(std::string(text.data(), static_cast<size_t>(size)));
  for (std::string name, value; std::getline(lines, name, '=') && std::getline(lines, value);) {
    if (name == "STATUS") notification.status = value;
    if (name == "WATCHDOG_USEC") notification.watchdog_timeout = Clock::Time(std::strtoll(value.c_str(), nullptr, 10));
  }
  return notification;
}

}  // namespace myriad::cluster
