#include "client/session/request_queue.h"

#include <algorithm>

namespace myriad {

bool is_command(const Value& request) {
  return std::ranges::count(protocol::request_types(nullptr), &request.type()) == 0;
}

void RequestQueue::resend_unanswered() {
  for (const auto& [id, frame] : unanswered_) send(frame);
}

std::vector<uint64_t> RequestQueue::drop_unanswered() {
  std::vector<uint64_t> ids;
  for (const auto& [id, frame] : std::exchange(unanswered_, {})) ids.push_back(id);
  return ids;
}

}  // namespace myriad
