// Shows a presenter what a client's player perceives.
#pragma once

#include <set>
#include <span>

#include "client/client.h"
#include "client/view/presenter.h"
#include "client/view/snapshot.h"

namespace myriad {

class Perception {
 public:
  Perception(const Client& client, Presenter& presenter) : client_(client), presenter_(presenter) {}

  // After each frame that the client receives, with the replies that it brought.
  void present(std::span<const protocol::Reply> replies);

 private:
  bool is_briefing(const Value& body);
  Scene scene_on_map();
  Scene scene_in_space() const;

  const Client& client_;
  Presenter& presenter_;
  Snapshot snapshot_;
  uint64_t ticks_shown_ = 0;
  bool showing_ = false;
  bool just_welcomed_ = false;
  std::set<const Type*> briefing_types_;
};

}  // namespace myriad
