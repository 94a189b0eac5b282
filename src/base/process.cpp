#include "base/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/fsuid.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>
#include <tuple>

#include "base/refusal.h"

namespace myriad {
namespace {

constexpr int signalled = 128;

size_t read_some(int from, void* to, size_t size) {
  ssize_t count = -1;
  do count = read(from, to, size);
  while (count < 0 && errno == EINTR);
  return static_cast<size_t>(std::max<ssize_t>(count, 0));
}

}  // namespace

Process::Process(std::vector<std::string> words, Capture capture, Group group) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const auto refusal = [&](int cause) {
    return Refusal(fmt::format("cannot start {}: {}", words.front(), std::generic_category().message(cause)));
  };
  std::array<int, 2> output{};
  std::array<int, 2> failure{};
  if (pipe2(output.data(), O_CLOEXEC) != 0 || pipe2(failure.data(), O_CLOEXEC) != 0) throw refusal(errno);
  id_ = fork();
  if (id_ == 0) {
    // Otherwise exec would undo an ActingOwner, and the kernel would take that as cause to forget the signal.
    setfsuid(geteuid());
    setfsgid(getegid());
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (group == Group::own) setpgid(0, 0);
    if (capture != Capture::nothing) dup2(output[1], STDOUT_FILENO);
    if (capture == Capture::output_and_errors) dup2(output[1], STDERR_FILENO);
    execvp(arguments.front(), arguments.data());
    const int cause = errno;
    _exit(write(failure[1], &cause, sizeof cause) < 0 ? 2 : 1);
  }
  int cause = id_ < 0 ? errno : 0;
  close(output[1]);
  close(failure[1]);
  read_some(failure[0], &cause, sizeof cause);
  close(failure[0]);
  output_ = output[0];
  if (cause == 0) return;
  close(output_);
  if (id_ > 0) wait();
  throw refusal(cause);
}

Process::~Process() {
  signal(SIGTERM);
  wait();
  close(output_);
}

std::string Process::read_line() const {
  std::string line;
  for (char next = 0; next != '\n' && line.size() < most_output_bytes && read_some(output_, &next, 1) == 1;)
    line += next;
  return line;
}

std::string Process::read_all() const {
  std::string all;
  std::array<char, 4096> piece{};
  while (const size_t count = read_some(output_, piece.data(), piece.size()))
    all.append(piece.data(), std::min(count, most_output_bytes - all.size()));
  return all;
}

void Process::pass_output_on() const {
  std::thread([from = fcntl(output_, F_DUPFD_CLOEXEC, 0)] {
    std::array<char, 4096> piece{};
    for (size_t count = 0; (count = read_some(from, piece.data(), piece.size())) != 0;)
      std::ignore = write(STDOUT_FILENO, piece.data(), count);
    close(from);
  }).detach();
}

void Process::signal(int number) const {
  if (!code_) kill(id_, number);
}

void Process::reap(int options) {
  int status = 0;
  const pid_t ended = code_ ? 0 : waitpid(id_, &status, options);
  if (ended == id_) code_ = WIFEXITED(status) ? WEXITSTATUS(status) : signalled + WTERMSIG(status);
  if (ended < 0 && errno != EINTR) code_ = signalled;
}

bool Process::has_ended() {
  reap(WNOHANG);
  return code_.has_value();
}

int Process::wait() {
  while (!code_) reap(0);
  return *code_;
}

std::optional<std::string> complaint_of(std::vector<std::string> words) {
  const std::string name = words.front();
  Process process(std::move(words), Process::Capture::output_and_errors);
  std::string printed = process.read_all();
  const int code = process.wait();
  if (code == 0) return std::nullopt;
  if (code > signalled) printed += fmt::format("{} was ended by signal {}\n", name, code - signalled);
  return printed;
}

std::filesystem::path this_program() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

}  // namespace myriad
