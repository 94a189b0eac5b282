#include "net/address/forwarders.h"

#include <fmt/core.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

#include "base/text.h"
#include "net/control_socket.h"

namespace myriad::net {
namespace {

// As /proc shows them: at most 15 characters.
constexpr auto forwarder_names = std::to_array<std::string_view>({
    "apache2", "bore",   "caddy",   "chisel",       "cloudflared",     "dbclient",    "docker-proxy", "dropbear",
    "envoy",   "frpc",   "haproxy", "httpd",        "kubectl",         "lighttpd",    "nc",           "ncat",
    "nginx",   "ngrok",  "rathole", "redir",        "rinetd",          "rootlesskit", "rootlessport", "socat",
    "ssh",     "sshd",   "sslh",    "sshd-session", "systemd-socket-", "stunnel",     "stunnel4",     "tailscaled",
    "tor",     "xinetd", "traefik", "varnishd",
});
constexpr size_t most_descriptors_searched = 1024;

// The kernel's entry for the socket at the other end, which has its owner and its inode.
std::optional<inet_diag_msg> peer_socket_of(int socket) {
  struct {
    nlmsghdr header;
    inet_diag_req_v2 body;
  } question{};
  question.header = {.nlmsg_len = sizeof question, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST};
  question.body.sdiag_protocol = IPPROTO_TCP;
  inet_diag_sockid& id = question.body.id;
  id.idiag_cookie[0] = id.idiag_cookie[1] = INET_DIAG_NOCOOKIE;
  const auto read_end = [&](auto name_of, __be16& port, void* address) {
    sockaddr_in6 name{};
    socklen_t size = sizeof name;
    if (name_of(socket, reinterpret_cast<sockaddr*>(&name), &size) != 0) return false;
    question.body.sdiag_family = static_cast<uint8_t>(name.sin6_family);
    port = name.sin6_port;
    // An IPv4 name has its address where an IPv6 name has its flow label.
    name.sin6_family == AF_INET ? std::memcpy(address, &name.sin6_flowinfo, sizeof(in_addr))
                                : std::memcpy(address, &name.sin6_addr, sizeof(in6_addr));
    return true;
  };
  if (!read_end(::getpeername, id.idiag_sport, id.idiag_src) || !read_end(::getsockname, id.idiag_dport, id.idiag_dst))
    return {};

  struct {
    nlmsghdr header;
    inet_diag_msg body;
  } answer{};
  const Descriptor kernel(::socket(AF_NETLINK, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  if (::send(kernel.get(), &question, sizeof question, 0) < 0 || ::recv(kernel.get(), &answer, sizeof answer, 0) < 0 ||
      answer.header.nlmsg_type != SOCK_DIAG_BY_FAMILY) {
    return {};
  }
  return answer.body;
}

// Such an account runs one service and nothing else, unlike root's or a person's.
bool is_service_account(uid_t user) { return user != 0 && (user < 1000 || (user > 60'000 && user < 65'535)); }

bool process_holds(int process, const inet_diag_msg& socket) {
  const std::filesystem::path folder = fmt::format("/proc/{}", process);
  struct stat status{};
  if (::stat(folder.c_str(), &status) != 0 || status.st_uid != socket.idiag_uid) return false;
  if (is_service_account(status.st_uid)) return true;
  const std::filesystem::path wanted = fmt::format("socket:[{}]", socket.idiag_inode);
  std::error_code hidden;
  size_t searched = 0;
  for (std::filesystem::directory_iterator entry(folder / "fd", hidden), end; entry != end; entry.increment(hidden)) {
    std::error_code closed;
    if (read_symlink(entry->path(), closed) == wanted || ++searched > most_descriptors_searched) return true;
  }
  // Another user's descriptors are hidden, so any connection of that user may be this forwarder's.
  return hidden == std::errc::permission_denied;
}

}  // namespace

bool Forwarders::is_peer_of(int socket) {
  const auto peer = peer_socket_of(socket);
  if (!peer) return false;
  // It has been closed already, so it cannot be traced, and it is not waiting for an answer.
  if (peer->idiag_inode == 0) return true;
  list_processes();
  return std::ranges::any_of(processes_,
                             [&](const auto& entry) { return entry.second && process_holds(entry.first, *peer); });
}

void Forwarders::list_processes() {
  if (const auto now = std::chrono::steady_clock::now(); now >= forget_at_) {
    processes_.clear();
    forget_at_ = now + std::chrono::minutes(1);
  }
  std::error_code hidden;
  for (std::filesystem::directory_iterator entry("/proc", hidden), end; entry != end; entry.increment(hidden)) {
    const auto process = number_in<int>(entry->path().filename().native());
    if (!process || processes_.contains(*process)) continue;
    std::string name;
    std::getline(std::ifstream(entry->path() / "comm"), name);
    processes_[*process] = std::ranges::count(forwarder_names, name) != 0;
  }
}

}  // namespace myriad::net
