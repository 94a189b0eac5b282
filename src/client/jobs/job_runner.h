// Does the jobs that a client has been offered. It needs no replica, so it may live on another thread.
#pragma once

#include <string>

#include "ai/job_scene.h"

namespace myriad {

class JobRunner {
 public:
  // The frame to send to the server.
  std::string answer(const Task& task);
  static std::string decline(uint64_t job);

 private:
  Terrain untouched_;
};

}  // namespace myriad
