#include "net/control_socket.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "base/refusal.h"

namespace myriad::net {
namespace {

[[noreturn]] void refuse_socket(const std::filesystem::path& path, std::string_view what) {
  throw Refusal(fmt::format("{}: {} ({})", path.string(), what, std::generic_category().message(errno)));
}

// A socket's address holds about a hundred bytes, so a longer path goes through its open directory.
bool reach_socket(const std::filesystem::path& path, int socket, int (*call)(int, const sockaddr*, socklen_t)) {
  sockaddr_un address = {.sun_family = AF_UNIX};
  std::string name = path.string();
  const bool too_long = name.size() >= sizeof address.sun_path;
  const Descriptor directory(too_long ? ::open(path.parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC) : -1);
  if (too_long) name = fmt::format("/proc/self/fd/{}/{}", directory.get(), path.filename().string());
  name.copy(address.sun_path, sizeof address.sun_path - 1);
  return call(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

// Until the peer has finished (true), or until reading fails or would block.
bool receive_all(int socket, std::string& bytes, size_t most_bytes) {
  std::array<char, 65536> buffer{};
  while (bytes.size() <= most_bytes) {
    const ssize_t count = ::recv(socket, buffer.data(), buffer.size(), 0);
    if (count <= 0) return count == 0;
    bytes.append(buffer.data(), static_cast<size_t>(count));
  }
  errno = EMSGSIZE;
  return false;
}

// Returns how many bytes went.
size_t send_all(int socket, std::string_view bytes) {
  size_t sent = 0;
  while (sent < bytes.size()) {
    const ssize_t count = ::send(socket, bytes.data() + sent, bytes.size() - sent, MSG_NOSIGNAL);
    if (count < 0) break;
    sent += static_cast<size_t>(count);
  }
  return sent;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

ControlSocket::ControlSocket(std::filesystem::path path)
    : path_(std::move(path)), listener_(::socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {
  std::error_code ignored;
  if (std::filesystem::is_socket(path_, ignored)) std::filesystem::remove(path_, ignored);
  // Nobody can connect before `listen`, and by then the mode is set.
  if (!reach_socket(path_, listener_.get(), ::bind) || ::chmod(path_.c_str(), 0600) != 0 ||
      ::listen(listener_.get(), most_callers) != 0) {
    refuse_socket(path_, "cannot listen");
  }
}

ControlSocket::~ControlSocket() { ::unlink(path_.c_str()); }

std::vector<ControlSocket::Question> ControlSocket::poll() {
  while (calls_.size() < most_callers) {
    Descriptor socket(::accept4(listener_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (socket.get() < 0) break;
    calls_.emplace(++last_caller_, Call{std::move(socket), std::chrono::steady_clock::now() + longest_call});
  }
  std::vector<Question> questions;
  for (auto call = calls_.begin(); call != calls_.end();) {
    call = advance(call->first, call->second, questions) ? std::next(call) : calls_.erase(call);
  }
  return questions;
}

bool ControlSocket::advance(uint64_t caller, Call& call, std::vector<Question>& questions) {
  if (!call.asked) {
    call.asked = receive_all(call.socket.get(), call.question, most_question_bytes);
    if (!call.asked && errno != EAGAIN) return false;
    if (call.asked) questions.push_back({caller, std::move(call.question)});
  } else if (call.unsent) {
    call.unsent->erase(0, send_all(call.socket.get(), *call.unsent));
    if (call.unsent->empty() || errno != EAGAIN) return false;
  }
  return std::chrono::steady_clock::now() < call.deadline;
}

void ControlSocket::answer(uint64_t caller, std::string bytes) {
  if (const auto call = calls_.find(caller); call != calls_.end()) call->second.unsent = std::move(bytes);
}

std::string ask_control_socket(const std::filesystem::path& path, std::string_view question) {
  const Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const timeval patience = {.tv_sec = ControlSocket::longest_call.count() + 5};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
    ::setsockopt(socket.get(), SOL_SOCKET, option, &patience, sizeof patience);
  if (!reach_socket(path, socket.get(), ::connect)) {
    refuse_socket(path, errno == EACCES ? "only the user who runs the server may use this"
                                        : "no server is running on this directory");
  }
  if (send_all(socket.get(), question) != question.size() || ::shutdown(socket.get(), SHUT_WR) != 0)
    refuse_socket(path, "cannot send");
  std::string answer;
  if (!receive_all(socket.get(), answer, SIZE_MAX) || answer.empty()) {
    throw Refusal(path.string() + ": the server gave no answer, and may yet carry this out; see its log");
  }
  return answer;
}

}  // namespace myriad::net
