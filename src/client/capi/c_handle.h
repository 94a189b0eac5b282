// What is behind the C interface's handle.
#pragma once

#include <deque>
#include <memory>
#include <string>

#include "client/capi/c_interface.h"
#include "client/client.h"
#include "client/job_runner.h"
#include "client/replica/replay_player.h"
#include "client/view/snapshot.h"
#include "client/view/space_scene.h"

struct MyriadClient {
  myriad::Client client;
  myriad::Snapshot snapshot;
  std::vector<myriad::Glimpse> glimpses;
  std::deque<std::string> frames;
  std::deque<std::string> replies;
  std::string failure;
  std::string lent_text;
  MyriadBytes lent = {};
  myriad::JobRunner job_runner;

  std::unique_ptr<myriad::ReplayPlayer> replay;
  myriad::Player replay_viewer = 0;
  myriad::protocol::BriefingSender replay_briefing_sender;
  uint64_t earlier_replay_loads = 0;
  uint64_t replay_progress = 0;  // Toward the next tick, in hundred-thousandths of one.

  const myriad::World* world() const { return replay ? &replay->world() : client.world(); }
  myriad::Player viewer() const { return replay ? replay_viewer : client.viewer(); }
  uint64_t epoch() const { return client.epoch() + earlier_replay_loads + (replay ? replay->loads() : 0); }
  bool holds_whole_world() const { return replay || client.is_in_match(); }

  const MyriadBytes* lend(const void* data, size_t size) {
    lent = {data, size};
    return &lent;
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
