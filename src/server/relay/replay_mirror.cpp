#include "server/relay/replay_mirror.h"

#include <algorithm>

namespace myriad {

void ReplayMirror::receive(GatewayId from, ReplayMessage message) {
  using enum ReplayMessage::Kind;
  Peer& peer = peers_[from];
  peer.heard_at = clock_.now();
  switch (message.kind) {
    case advert:
      if (message.through > peer.listed_through)
        outgoing_[from].push_back({.kind = ask_for_list, .after = peer.listed_through});
      break;
    case ask_for_list: {
      const uint64_t through = store_.last_number();
      outgoing_[from].push_back(
          {.kind = list, .after = message.after, .through = through, .replays = store_.stored_after(message.after)});
      break;
    }
    case list:
      take_list(peer, std::move(message));
      break;
    case ReplayMessage::Kind::ask_for_part:
      message.kind = part;
      message.bytes = store_.read_part(message.name, message.after, part_bytes);
      outgoing_[from].push_back(std::move(message));
      break;
    case part:
      take_part(from, message);
      break;
  }
}

void ReplayMirror::take_list(Peer& peer, ReplayMessage list) {
  if (list.after != peer.listed_through) return;
  peer.listed_through = list.through;
  for (StoredRecording& replay : list.replays) {
    if (!store_.has(replay.name)) peer.wanted.push_back(std::move(replay));
  }
  std::ranges::stable_sort(peer.wanted, {}, &StoredRecording::ended_at);
}

void ReplayMirror::take_part(GatewayId from, const ReplayMessage& part) {
  if (!download_ || from != download_->from || part.name != download_->replay.name ||
      part.after != download_->bytes.size()) {
    return;
  }
  download_->bytes += part.bytes;
  if (!part.bytes.empty() && download_->bytes.size() < download_->replay.size) return ask_for_part();
  // Otherwise it has been removed to make room.
  if (download_->bytes.size() == download_->replay.size)
    store_.put_copy(download_->replay, std::move(download_->bytes));
  download_.reset();
}

void ReplayMirror::poll() {
  advertise();
  std::erase_if(peers_, [this](const auto& peer) { return clock_.now() - peer.second.heard_at > longest_silence; });
  if (download_ && !peers_.contains(download_->from)) download_.reset();
  if (!download_) return begin_download();
  if (clock_.now() - download_->asked_at >= time_between_tries) ask_for_part();
}

void ReplayMirror::advertise() {
  const uint64_t last = store_.last_number();
  if (last == 0 || (last == advertised_ && clock_.now() - advertised_at_ < time_between_tries)) return;
  advertised_ = last;
  advertised_at_ = clock_.now();
  outgoing_[0].push_back({.kind = ReplayMessage::Kind::advert, .through = last});
}

// The newest first, since its players are waiting for it.
void ReplayMirror::begin_download() {
  auto best = peers_.end();
  for (auto peer = peers_.begin(); peer != peers_.end(); ++peer) {
    std::vector<StoredRecording>& wanted = peer->second.wanted;
    while (!wanted.empty() && store_.has(wanted.back().name)) wanted.pop_back();
    if (!wanted.empty() && (best == peers_.end() || wanted.back().ended_at > best->second.wanted.back().ended_at))
      best = peer;
  }
  if (best == peers_.end() || store_.is_writing()) return;
  download_ = Download{best->first, std::move(best->second.wanted.back())};
  best->second.wanted.pop_back();
  ask_for_part();
}

void ReplayMirror::ask_for_part() {
  Download& download = download_.value();
  download.asked_at = clock_.now();
  outgoing_[download.from].push_back(
      {.kind = ReplayMessage::Kind::ask_for_part, .after = download.bytes.size(), .name = download.replay.name});
}

}  // namespace myriad
