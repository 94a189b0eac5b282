// Gives a presenter a `Scene` of what the client's player can see, after each tick, and the client's replies.
#pragma once

#include <set>
#include <span>

#include "client/client.h"
#include "client/view/draw_list.h"
#include "client/view/presenter.h"

namespace myriad {

class Perception {
 public:
  Perception(Client& client, Presenter& presenter) : client_(client), presenter_(presenter) {}

  // After each frame that the client receives, with the replies that it brought.
  void present(std::span<const protocol::Reply> replies);

 private:
  bool is_briefing(const Value& body);
  Scene build_scene(Replica& replica);

  Client& client_;
  Presenter& presenter_;
  DrawList list_;
  uint64_t ticks_shown_ = 0;
  bool showing_ = false;
  bool just_welcomed_ = false;
  std::set<const Type*> briefing_types_;
};

}  // namespace myriad
