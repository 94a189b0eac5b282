// What a cluster's roles send one another, and what they read from their logs.
#include "cluster/gateway/account_state.h"
#include "cluster/gateway/coverage.h"
#include "cluster/log/checkpoints.h"
#include "cluster/transport/chunks.h"
#include "cluster/transport/messages.h"
#include "cluster/transport/world_parts.h"
#include "sim/game/scripted_players.h"
#include "sim/partition/remote_survey.h"
#include "sim/query/region_lookup.h"
#include "support/frontier_worlds.h"
#include "targets.h"

namespace myriad::testing {
namespace {

using cluster::pack;
using cluster::unpack;

// A message with nothing more to it than its fields.
template <class Message>
FuzzTarget plain_message(const char* name, const Message& sample) {
  return {name, 1000, [sample] { return std::vector{pack(sample)}; },
          [](const std::string& bytes) { return !pack(unpack<Message>(bytes)).empty(); }};
}

std::vector<std::string> plan_seeds() {
  const std::vector<cluster::RegionSample> loads = {{{.x = 1}, 5, 5}, {{.y = 9}, 5, 7}, {{.y = 4, .x = 6}, 5, 9}};
  const cluster::Layout layout = {cluster::divide({1, 2, 3}, loads), cluster::divide({1, 2}, loads), {.y = 4}, 3};
  return {pack(cluster::TickPlan{8, "entry", {1, 2}, layout, {{4, true, cluster::Roster{{7}, {2}, true}}}})};
}

bool follow_plan(const std::string& bytes) {
  const auto plan = unpack<cluster::TickPlan>(bytes);
  if (!plan.new_layout) return true;
  const cluster::Ownership ownership(*plan.new_layout);
  for (const RegionKey& key : {RegionKey{}, RegionKey{.y = 9, .x = 9}, hold_of(Id{5})})
    EXPECT_NE(std::ranges::count(plan.all_workers(), ownership.of_region(key)), 0);
  return true;
}

const Simulation& front() {
  static const std::unique_ptr<Simulation> world = [] {
    std::unique_ptr<Simulation> made = scenario("battle", 12);
    for (int tick = 0; tick < 12; ++tick) made->advance(scripted_inputs(Survey(*made)));
    return made;
  }();
  return *world;
}

std::vector<std::string> world_part_seeds() {
  const RegionState& region = *regions_in(Survey(front())).front();
  const Value edit = Value::of(GroundEdit{{100, 100, 3, 3}, true});
  WorldPartWriter out(front().game(), front().tick());
  out.add_region(region);
  out.end();
  out.add_border_copy(*regions_in(Survey(front())).back(), regions_in(Survey(front())).back()->entity_copies());
  out.end();
  const auto& [id, state] = *front().globals().services.begin();
  out.add_service(id, state.get());
  out.end();
  out.add_crossing({region.entity_copies().front(), own_region, Id{9}});
  out.end();
  Arbitration decided;
  decided.relocations = {{Id{3}, Id{9}, {5, 5}, 1}};
  decided.far_messages = {{{.due = front().tick() + 1, .body = edit}, {Id{5}}}};
  decided.notices = {{1, edit}};
  out.arbitration(decided);
  out.query({{region.key}, {Id{3}}, {1}, {id}, false, true});
  return {out.bits.take()};
}

bool read_world_parts(const std::string& bytes) {
  const std::unique_ptr<Simulation> world = cluster::shared_state_of(front());
  WorldPartReader in(world->game(), world->tick(), bytes);
  std::vector<BorderCrossing> crossings;
  in.regions(*world);
  in.border_copies(*world);
  in.services(*world);
  in.crossings(crossings);
  in.arbitration();
  in.query();
  cluster::finish(in.bits);
  (void)Survey(*world).hash();
  return true;
}

std::vector<std::string> manifest_seeds() {
  return {cluster::ManifestEntry{{9, 1, 7}, "game", "{}", 2, 3, "", {{0, {{5, {{{.x = 1}, 2, 3}}, 6}}}}}.write()};
}

bool open_manifest(const std::string& bytes) {
  const cluster::ManifestEntry manifest = cluster::ManifestEntry::read(bytes);
  (void)manifest.recent_requests();
  EXPECT_FALSE(manifest.parts.empty()) << "loading starts from the first";
  return true;
}

std::vector<std::string> account_seeds() {
  const AccountRecords records = {
      9, {{7, "ada", "hash", true, true, "spam", {9}, 3}}, {{"a", 7, 99}}, {"b"}, {{5, "c"}}};
  return {cluster::AccountEntry{1, 2, 3, cluster::changes_making(records)}.write()};
}

bool apply_accounts(const std::string& bytes) {
  cluster::AccountState().apply(cluster::AccountEntry::read(bytes), 1);
  return true;
}

constexpr std::string_view between_chunks = "<next>";

// The first few bytes of each chunk of a long message.
std::vector<std::string> chunk_seeds() {
  std::string chunks;
  cluster::each_chunk(std::string(2 * cluster::most_entry_bytes + 1, 'x'), 7,
                      [&](const std::string& chunk) { chunks.append(chunk.substr(0, 20)).append(between_chunks); });
  return {chunks};
}

bool reassemble(const std::string& chunks) {
  cluster::Reassembler reassembler;
  bool completed = false;
  for (size_t start = 0; start < chunks.size();) {
    const size_t end = std::min(chunks.find(between_chunks, start), chunks.size());
    completed |= reassembler.add(std::string_view(chunks).substr(start, end - start)).has_value();
    start = end + between_chunks.size();
  }
  return completed;
}

}  // namespace

std::vector<FuzzTarget> cluster_fuzz_targets() {
  const RegionKey key = {.y = 3, .x = 4};
  return {plain_message("hello", cluster::Hello{true, false, 9, {1, 2}}),
          plain_message("batch", cluster::InputBatch{"entry", {{0, 2}}, cluster::Roster{{7}, {2}, true}}),
          plain_message("done", cluster::TickReply{{{1, "entry"}}, 900, {{key, 2, 3}}}),
          plain_message("dispatch", cluster::FeedUpdate{"step", "state", {{key, 5}}}),
          plain_message("holdings", cluster::Holdings{{true, false}, {{}}}),
          {"plan", 2000, plan_seeds, follow_plan},
          {"cargo", 1000, world_part_seeds, read_world_parts},
          {"manifest", 2000, manifest_seeds, open_manifest},
          {"account_entry", 2000, account_seeds, apply_accounts},
          {"chunks", 500, chunk_seeds, reassemble}};
}

}  // namespace myriad::testing
