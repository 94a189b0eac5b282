#include "cluster/process/supervisor.h"

#include <spdlog/spdlog.h>

#include <csignal>

#include "cluster/coordinator/coordinator.h"

namespace myriad::cluster {
namespace {

constexpr int refused = 2;
constexpr Clock::Time poll_period = std::chrono::milliseconds(50);
constexpr Clock::Time time_between_starts = std::chrono::seconds(2);
constexpr Clock::Time time_for_a_checkpoint = std::chrono::seconds(70);

}  // namespace

Supervisor::~Supervisor() {
  stop([](const Child& child) { return child.role() == "coordinator"; });
  stop([](const Child& /*child*/) { return true; });
  nats_.process().signal(SIGCONT);
}

void Supervisor::stop(const std::function<bool(const Child&)>& is_chosen) {
  const auto is_running = [&](const Child& child) {
    return is_chosen(child) && child.process && !child.process->has_ended();
  };
  const auto tell = [&](int signal) {
    for (const Child& child : children_) {
      if (is_running(child)) child.process->signal(signal);
    }
  };
  // One that is still making its world, or waiting for NATS, has nothing to save.
  tell(is_ready_ ? SIGTERM : SIGKILL);
  tell(SIGCONT);
  for (const Clock::Time until = SteadyClock().now() + time_for_a_checkpoint;
       std::ranges::any_of(children_, is_running) && SteadyClock().now() < until;)
    (void)notifications_.receive(poll_period / 5);
  tell(SIGKILL);
}

void Supervisor::add(const std::string& role, const std::vector<std::string>& flags) {
  std::vector<std::string> arguments = nats_.flags();
  arguments.insert(arguments.begin(), {this_program(), role});
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  children_.push_back({std::move(arguments)});
}

void Supervisor::poll() {
  for (auto heard = notifications_.receive(poll_period); heard; heard = notifications_.receive({})) {
    for (Child& child : children_) {
      if (!child.process || child.process->id() != heard->sender) continue;
      if (heard->status) child.status = *heard->status;
      if (heard->watchdog_timeout) child.hung_at = SteadyClock().now() + *heard->watchdog_timeout;
    }
  }
  if (nats_.process().has_ended()) {
    spdlog::error("nats-server has ended; starting it again");
    nats_.restart();
  }
  for (Child& child : children_) supervise(child);
  is_ready_ = is_ready_ || std::ranges::none_of(children_, &std::string::empty, &Child::status);
}

void Supervisor::supervise(Child& child) const {
  const Clock::Time now = SteadyClock().now();
  if (child.process && child.process->has_ended()) {
    const int code = child.process->wait();
    if (code == UnrepairableCrash::exit_code && child.role() == "coordinator")
      throw Refusal(
          "the cluster has stopped at a tick that crashes, and has lost nothing; fix the rules, and start the new "
          "build");
    if (code == refused && !is_ready_) throw Refusal(fmt::format("the {} could not start", child.role()));
    spdlog::error("a {} has ended with code {}; starting another", child.role(), code);
    child.process.reset();
  }
  if (!child.process && now >= child.start_at) {
    child.process = std::make_unique<Process>(child.arguments, Process::Capture::nothing, Process::Group::own);
    child.start_at = now + time_between_starts;
    child.hung_at.reset();
    spdlog::info("started a {}, process {}", child.role(), child.process->id());
  }
  if (child.process && child.hung_at && now > *child.hung_at) {
    spdlog::error("a {} has hung", child.role());
    child.process->signal(SIGKILL);
    child.hung_at.reset();
  }
}

}  // namespace myriad::cluster
