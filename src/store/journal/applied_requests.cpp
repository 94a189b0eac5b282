#include "store/journal/applied_requests.h"

#include <algorithm>
#include <functional>

namespace myriad {
namespace {

// A gap takes at most 129 bits.
constexpr size_t most_earlier_bytes = most_requests_per_client * 17;

// Latest first.
std::vector<uint64_t> requests_in(const AppliedRequest& applied) {
  std::vector<uint64_t> requests;
  if (applied.request == 0) return requests;
  requests.push_back(applied.request);
  if (applied.earlier.empty()) return requests;
  BitReader in(applied.earlier);
  for (size_t count = in.count(most_requests_per_client); count > 0 && in.ok(); --count)
    requests.push_back(requests.back() - 1 - in.number());
  return requests;
}

void set_earlier(AppliedRequest& applied, std::span<const uint64_t> requests) {
  BitWriter out;
  if (requests.size() > 1) out.number(requests.size() - 1);
  for (size_t index = 1; index < requests.size(); ++index) out.number(requests[index - 1] - 1 - requests[index]);
  applied.earlier = out.take();
}

void write_latest(BitWriter& out, const AppliedRequest& applied) {
  out.number(applied.player, 8);
  out.bits(applied.client, 64);
  out.number(applied.request, 8);
  out.number(applied.tick, 16);
}

}  // namespace

bool is_applied(const AppliedRequest& applied, uint64_t request) {
  return std::ranges::count(requests_in(applied), request) != 0;
}

void merge_into(AppliedRequest& applied, const AppliedRequest& other) {
  std::vector<uint64_t> requests;
  std::ranges::set_union(requests_in(applied), requests_in(other), std::back_inserter(requests), std::greater());
  requests.resize(std::min(requests.size(), most_requests_per_client));
  if (other.request >= applied.request) applied = other;
  set_earlier(applied, requests);
}

void withdraw_from(AppliedRequest& applied, uint64_t request) {
  if (request >= applied.request) return;
  std::vector<uint64_t> requests = requests_in(applied);
  std::erase(requests, request);
  set_earlier(applied, requests);
}

void write_requests(BitWriter& out, std::span<const AppliedRequest> requests) {
  const bool with_earlier = !std::ranges::all_of(requests, &std::string::empty, &AppliedRequest::earlier);
  out.number(requests.size() + (with_earlier ? 1 : 0));
  if (with_earlier) write_latest(out, {});
  for (const AppliedRequest& applied : requests) {
    write_latest(out, applied);
    if (with_earlier) out.text(applied.earlier);
  }
}

std::vector<AppliedRequest> read_requests(BitReader& in) {
  std::vector<AppliedRequest> requests;
  bool with_earlier = false;
  for (size_t count = in.count(); count > 0 && in.ok(); --count) {
    AppliedRequest applied = {static_cast<Player>(in.number_up_to(last_player, 8)), in.bits(64), in.number(8),
                              in.number(16)};
    if (with_earlier) applied.earlier = in.text(most_earlier_bytes);
    // An item with no client says that the rest have their earlier requests. A tick's entry, and format 1, have none.
    with_earlier = with_earlier || applied.client == 0;
    if (applied.client != 0) requests.push_back(std::move(applied));
  }
  return requests;
}

void RecentRequests::add(std::span<const AppliedRequest> requests) {
  for (AppliedRequest applied : requests) {
    std::vector<AppliedRequest>& kept = by_player_[applied.player];
    if (const auto old = std::ranges::find(kept, applied.client, &AppliedRequest::client); old != kept.end()) {
      merge_into(*old, applied);
      applied = std::move(*old);
      kept.erase(old);
    }
    if (kept.size() == clients_per_player) kept.erase(kept.begin());
    kept.push_back(std::move(applied));
  }
}

const AppliedRequest* RecentRequests::find(Player player, uint64_t client) const {
  const auto kept = by_player_.find(player);
  if (kept == by_player_.end()) return nullptr;
  const auto found = std::ranges::find(kept->second, client, &AppliedRequest::client);
  return found != kept->second.end() ? &*found : nullptr;
}

bool RecentRequests::covers(const AppliedRequest& applied) const {
  const AppliedRequest* kept = find(applied.player, applied.client);
  return kept != nullptr && kept->request >= applied.request;
}

bool RecentRequests::has_passed_over(Player player, uint64_t client, uint64_t request) const {
  const AppliedRequest* kept = find(player, client);
  return kept != nullptr && kept->request > request && !is_applied(*kept, request);
}

std::vector<AppliedRequest> RecentRequests::all() const {
  std::vector<AppliedRequest> requests;
  for (const auto& kept : by_player_) requests.insert(requests.end(), kept.second.begin(), kept.second.end());
  return requests;
}

}  // namespace myriad
