// All that passes between a session's own thread and its caller's threads. Every call is brief, and is safe from any.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "embed/render_frame.h"

namespace myriad::embed {

class SharedState {
 public:
  static constexpr size_t most_requests = 256;
  static constexpr size_t most_messages = 4096;

  struct Request {
    uint32_t number = 0;
    std::string json;
  };

  struct Latest {
    uint32_t state = MYRIAD_CONNECTING;
    std::string trouble;
    uint64_t messages_dropped = 0;
    std::shared_ptr<const RenderFrame> frame = std::make_shared<RenderFrame>();
  };

  // Returns the request's number, or zero if it was not taken.
  uint32_t put_request(std::string json) {
    const std::scoped_lock lock(mutex_);
    if (latest_.state == MYRIAD_ENDED || requests_.size() == most_requests) return 0;
    last_number_ = last_number_ % UINT32_MAX + 1;
    requests_.push_back({last_number_, std::move(json)});
    return last_number_;
  }
  std::optional<Request> take_request() { return take_first(requests_); }

  void put_message(std::string json) {
    const std::scoped_lock lock(mutex_);
    if (messages_.size() == most_messages) {
      messages_.pop_front();
      ++latest_.messages_dropped;
    }
    messages_.push_back(std::move(json));
  }
  std::optional<std::string> take_message() { return take_first(messages_); }

  void put_state(uint32_t state, std::string trouble) {
    const std::scoped_lock lock(mutex_);
    latest_.state = state;
    latest_.trouble = std::move(trouble);
  }
  void put_frame(std::shared_ptr<const RenderFrame> frame) {
    const std::scoped_lock lock(mutex_);
    latest_.frame.swap(frame);
  }
  Latest latest() const {
    const std::scoped_lock lock(mutex_);
    return latest_;
  }

 private:
  template <class Item>
  std::optional<Item> take_first(std::deque<Item>& queue) {
    const std::scoped_lock lock(mutex_);
    if (queue.empty()) return std::nullopt;
    Item first = std::move(queue.front());
    queue.pop_front();
    return first;
  }

  mutable std::mutex mutex_;
  std::deque<Request> requests_;
  std::deque<std::string> messages_;
  uint32_t last_number_ = 0;
  Latest latest_;
};

}  // namespace myriad::embed
