// What is behind the C interface's handle.
#pragma once

#include <deque>
#include <string>

#include "client/capi/c_interface.h"
#include "client/client.h"
#include "client/jobs/job_runner.h"
#include "client/view/draw_list.h"

struct MyriadClient {
  myriad::Client client;
  myriad::DrawList draw_list;
  std::deque<std::string> frames;
  std::deque<std::string> replies;
  std::string failure;
  std::string lent_text;
  MyriadBytes lent = {};
  myriad::JobRunner job_runner;

  const MyriadBytes* lend(const void* data, size_t size) {
    lent = {data, size};
    return &lent;
  }
  template <class Item>
  const MyriadBytes* lend_array(const std::vector<Item>& items) {
    return lend(items.data(), items.size() * sizeof(Item));
  }
  const MyriadBytes* lend(std::string text) {
    lent_text = std::move(text);
    return lend(lent_text.data(), lent_text.size());
  }
  const MyriadBytes* lend_first(std::deque<std::string>& queue) {
    if (queue.empty()) return lend("");
    lend(std::move(queue.front()));
    queue.pop_front();
    return &lent;
  }
};
