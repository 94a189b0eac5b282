#include "store/journal/applied_requests.h"

#include <algorithm>
#include <functional>

namespace myriad {
namespace {

// A gap takes at most 129 bits.
constexpr size_t most_earlier_bytes = most_requests_per_mark * 17;

// Latest first.
std::vector<uint64_t> requests_in(const AppliedRequest& mark) {
  std::vector<uint64_t> requests;
  if (mark.request == 0) return requests;
  requests.push_back(mark.request);
  if (mark.earlier.empty()) return requests;
  BitReader in(mark.earlier);
  for (size_t count = in.count(most_requests_per_mark); count > 0 && in.ok(); --count)
    requests.push_back(requests.back() - 1 - in.number());
  return requests;
}

void set_earlier(AppliedRequest& mark, std::span<const uint64_t> requests) {
  BitWriter out;
  if (requests.size() > 1) out.number(requests.size() - 1);
  for (size_t index = 1; index < requests.size(); ++index) out.number(requests[index - 1] - 1 - requests[index]);
  mark.earlier = out.take();
}

void write_latest(BitWriter& out, const AppliedRequest& mark) {
  out.number(mark.player, 8);
  out.bits(mark.client, 64);
  out.number(mark.request, 8);
  out.number(mark.tick, 16);
}

}  // namespace

bool is_applied(const AppliedRequest& mark, uint64_t request) {
  return std::ranges::count(requests_in(mark), request) != 0;
}

void merge_into(AppliedRequest& mark, const AppliedRequest& other) {
  std::vector<uint64_t> requests;
  std::ranges::set_union(requests_in(mark), requests_in(other), std::back_inserter(requests), std::greater());
  requests.resize(std::min(requests.size(), most_requests_per_mark));
  if (other.request >= mark.request) mark = other;
  set_earlier(mark, requests);
}

void withdraw_from(AppliedRequest& mark, uint64_t request) {
  if (request >= mark.request) return;
  std::vector<uint64_t> requests = requests_in(mark);
  std::erase(requests, request);
  set_earlier(mark, requests);
}

void write_marks(BitWriter& out, std::span<const AppliedRequest> marks) {
  const bool with_earlier = !std::ranges::all_of(marks, &std::string::empty, &AppliedRequest::earlier);
  out.number(marks.size() + (with_earlier ? 1 : 0));
  if (with_earlier) write_latest(out, {});
  for (const AppliedRequest& mark : marks) {
    write_latest(out, mark);
    if (with_earlier) out.text(mark.earlier);
  }
}

std::vector<AppliedRequest> read_marks(BitReader& in) {
  std::vector<AppliedRequest> marks;
  bool with_earlier = false;
  for (size_t count = in.count(); count > 0 && in.ok(); --count) {
    AppliedRequest mark = {static_cast<Player>(in.number_up_to(last_player, 8)), in.bits(64), in.number(8),
                           in.number(16)};
    if (with_earlier) mark.earlier = in.text(most_earlier_bytes);
    // A mark of no client says that the rest have their earlier requests. A tick's entry, and format 1, have none.
    with_earlier = with_earlier || mark.client == 0;
    if (mark.client != 0) marks.push_back(std::move(mark));
  }
  return marks;
}

void RecentRequests::add(std::span<const AppliedRequest> marks) {
  for (AppliedRequest mark : marks) {
    std::vector<AppliedRequest>& kept = by_player_[mark.player];
    if (const auto old = std::ranges::find(kept, mark.client, &AppliedRequest::client); old != kept.end()) {
      merge_into(*old, mark);
      mark = std::move(*old);
      kept.erase(old);
    }
    if (kept.size() == clients_per_player) kept.erase(kept.begin());
    kept.push_back(std::move(mark));
  }
}

const AppliedRequest* RecentRequests::find(Player player, uint64_t client) const {
  const auto kept = by_player_.find(player);
  if (kept == by_player_.end()) return nullptr;
  const auto found = std::ranges::find(kept->second, client, &AppliedRequest::client);
  return found != kept->second.end() ? &*found : nullptr;
}

bool RecentRequests::covers(const AppliedRequest& mark) const {
  const AppliedRequest* kept = find(mark.player, mark.client);
  return kept != nullptr && kept->request >= mark.request;
}

bool RecentRequests::has_passed_over(Player player, uint64_t client, uint64_t request) const {
  const AppliedRequest* kept = find(player, client);
  return kept != nullptr && kept->request > request && !is_applied(*kept, request);
}

std::vector<AppliedRequest> RecentRequests::all() const {
  std::vector<AppliedRequest> marks;
  for (const auto& kept : by_player_) marks.insert(marks.end(), kept.second.begin(), kept.second.end());
  return marks;
}

}  // namespace myriad
