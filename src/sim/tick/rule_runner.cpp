#include "sim/tick/rule_runner.h"

#include <algorithm>

#include "sim/tick/region_scheduler.h"
#include "sim/tick/region_stepper.h"

namespace myriad {
namespace {

size_t mesh_bytes_a_thread(const Simulation& world) {
  constexpr size_t in_all = 4 * default_mesh_bytes;
  return std::min(default_mesh_bytes, in_all / world.parallel().thread_count());
}

constexpr size_t most_regions_a_batch = 32;
constexpr size_t least_batches_a_thread = 32;

// A region's previous tick is let go as soon as it and its neighbours have all been stepped, so that only those at the
// front of the sweep are held twice. Its count starts at zero and each of those steps takes one off, but its own also
// adds their number. So the count comes back to zero with the last of them, and with no other.
void release_old_rows(RegionState& just_stepped, BufferPool& pool) {
  const auto is_stepped = [](const RegionState* other) { return other != nullptr && other->stepped; };
  const auto steps = static_cast<int8_t>(std::ranges::count_if(just_stepped.neighbours(), is_stepped));
  for (RegionState* other : just_stepped.neighbours()) {
    if (!is_stepped(other)) continue;
    const auto change = static_cast<int8_t>((other == &just_stepped ? steps : 0) - 1);
    if (other->steps_awaited.fetch_add(change, std::memory_order_acq_rel) + change != 0) continue;
    if (other->unknown_to_a_viewer != 0) continue;
    other->swap_buffers();
    other->release_next_rows(pool);
  }
}

}  // namespace

struct alignas(64) RuleRunner::ThreadState {
  ThreadState(const Simulation& world, BufferPool& pool)
      : regions(world.game(), world.terrain(), pool),
        services(world.game(), world.terrain(), mesh_bytes_a_thread(world)) {}

  RegionStepper regions;
  ServiceStepper services;
};

RuleRunner::RuleRunner(const Simulation& world, RegionStore& store) : world_(world), store_(store) {}

RuleRunner::~RuleRunner() = default;

void RuleRunner::begin_tick(std::span<const Relocation> relocations, const MailFilter& filter) {
  context_ = {.tick = world_.tick(),
              .seed = world_.charter().seed,
              .id_key = world_.charter().id_key,
              .settings = world_.charter().settings.data(),
              .records = &world_.records(),
              .atlas = &world_.atlas(),
              .relocations = relocations,
              .tracer = world_.tracer(),
              .filter = filter.is_active() ? &filter : nullptr,
              .predicted_views = world_.predicted_views()->empty() ? nullptr : world_.predicted_views().get()};
  while (threads_.size() < world_.parallel().thread_count())
    threads_.push_back(std::make_unique<ThreadState>(world_, store_.buffer_pool(threads_.size())));
  for (const auto& thread : threads_) thread->regions.begin_tick(context_);
}

void RuleRunner::run_services(std::vector<ServiceInbox> inboxes) {
  world_.parallel().for_each(inboxes.size(), [&](size_t index, size_t thread) {
    threads_[thread]->services.step(inboxes[index], context_, threads_[thread]->regions.output);
  });
}

void RuleRunner::run_regions(std::span<RegionState* const> regions, OldRows old_rows) {
  for (RegionState* region : regions) region->stepped = true;
  const bool releases_early = old_rows == OldRows::release_early && !world_.game().space;
  // A thread may look ahead only within its own batch, since another's regions are changing.
  const size_t length =
      std::clamp<size_t>(regions.size() / (least_batches_a_thread * threads_.size()), 1, most_regions_a_batch);
  world_.parallel().for_each((regions.size() + length - 1) / length, [&](size_t batch, size_t thread) {
    RegionStepper& stepper = threads_[thread]->regions;
    BufferPool& pool = store_.buffer_pool(thread);
    const size_t stop = std::min((batch + 1) * length, regions.size());
    for (size_t nth = batch * length; nth < stop; ++nth) {
      prefetch_regions(regions.subspan(nth));
      stepper.step(*regions[nth], nth + 1 < stop ? regions[nth + 1] : nullptr);
      if (releases_early) release_old_rows(*regions[nth], pool);
    }
  });
}

void RuleRunner::collect(StepOutput& into) {
  for (const auto& thread : threads_) into.take_from(thread->regions.output);
}

}  // namespace myriad
