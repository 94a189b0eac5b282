// Keeps the roles of a local cluster running: it starts again whatever ends, and ends whatever hangs.
#pragma once

#include <functional>
#include <list>

#include "cluster/process/local_nats.h"
#include "cluster/process/notifier.h"

namespace myriad::cluster {

class Supervisor {
 public:
  struct Child {
    std::vector<std::string> arguments;  // The second is its role.
    std::unique_ptr<Process> process = {};
    std::string status = {};  // Empty until it is ready.
    Clock::Time start_at{};
    std::optional<Clock::Time> hung_at = {};

    const std::string& role() const { return arguments[1]; }
  };

  explicit Supervisor(const std::filesystem::path& store) : nats_(store) {}
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  // Coordinators go first, so that the world ends with a checkpoint.
  ~Supervisor();

  LocalNats& nats() { return nats_; }
  void add(const std::string& role, const std::vector<std::string>& flags);
  std::list<Child>& children() { return children_; }
  // Takes a moment. Throws a Refusal if a role has refused to run before the cluster was ready, or if
  // no repair gets past a crash.
  void poll();
  bool is_ready() const { return is_ready_; }

 private:
  void supervise(Child& child) const;
  void stop(const std::function<bool(const Child&)>& is_chosen);

  NotificationSocket notifications_;
  LocalNats nats_;
  std::list<Child> children_;
  bool is_ready_ = false;
};

}  // namespace myriad::cluster
