// The jobs that a client has been offered and has not begun.
#pragma once

#include <optional>
#include <vector>

#include "ai/job_scene.h"

namespace myriad {

class JobInbox {
 public:
  static constexpr size_t capacity = 16;

  void set_helping(bool helping) { helping_ = helping; }
  // False if the job must be declined.
  bool add(Task task) {
    if (!helping_ || tasks_.size() == capacity) return false;
    tasks_.push_back(std::move(task));
    return true;
  }
  std::optional<Task> take_oldest() {
    if (tasks_.empty()) return std::nullopt;
    Task task = std::move(tasks_.front());
    tasks_.erase(tasks_.begin());
    return task;
  }

 private:
  bool helping_ = false;
  std::vector<Task> tasks_;
};

}  // namespace myriad
