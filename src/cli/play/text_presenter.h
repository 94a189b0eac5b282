// Presents a game as plain lines. Answers, chat and notices come at once; the rest is summed up every few seconds.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/play/event_digest.h"

namespace myriad::cli {

class TextPresenter final : public Presenter {
 public:
  explicit TextPresenter(std::function<void(const std::string&)> say) : say_(std::move(say)) {}

  void update(const Scene& scene) override;
  void brief(const Value& part) override;
  void notice(const protocol::Reply& reply) override;
  void clear() override;

  SceneIndex& scene_index() { return index_; }
  // The whole briefing.
  Strings status();
  // The latest reports, whether or not they were said.
  Strings news();

  bool quiet = false;  // Reports are kept for `news` and not said.

 private:
  struct Part {
    Value latest;
    Value printed;
  };

  bool have_passed(Tick seconds, Tick since) const;
  void report();
  void print_room(const protocol::RoomState& room);
  void print_room_list(const protocol::RoomList& listing);
  bool print_protocol_reply(const Value& body);

  std::function<void(const std::string&)> say_;
  SceneIndex index_;
  EventDigest digest_;
  std::vector<Part> briefing_;
  std::map<std::string, size_t> notices_held_;
  size_t notices_said_ = 0;
  Strings last_report_;
  Tick notices_counted_at_ = 0;
  Tick reported_at_ = 0;
  Tick briefed_at_ = 0;
  std::string room_printed_;
};

}  // namespace myriad::cli
