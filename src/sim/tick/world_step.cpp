// The first half of a tick: far messages land, then every rule that is due runs against the previous tick's state.
#include <algorithm>
#include <iterator>

#include "sim/game/service_turn.h"
#include "sim/mail/mail_checks.h"
#include "sim/tick/peers.h"
#include "sim/tick/tracer.h"
#include "sim/tick/world_lane.h"

namespace myriad {
namespace {

constexpr size_t longest_run = 32;
constexpr size_t least_runs_a_lane = 32;

template <class T>
void move_all(std::vector<T>& from, std::vector<T>& to) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
  from.clear();
}

}  // namespace

void World::step(std::vector<Input> inputs) {
  ++tick_;
  while (lanes_.size() < parallel_->lanes()) lanes_.push_back(std::make_unique<Lane>(*this));
  land_far_messages(std::move(inputs));
  choose_regions();
  for (const auto& lane : lanes_) lane->stepper.begin_tick(atlas(), relocations_, tracer_, mail_filter_);

  parallel_->for_each(service_work_.size(),
                      [&](size_t index, size_t lane) { step_service(service_work_[index], *lanes_[lane]); });
  if (peers_ == nullptr) {
    step_regions(0, stepping_.size());
  } else {
    step_interior_then_border();
  }

  for (const auto& lane : lanes_) {
    StepOutput& output = lane->stepper.output;
    move_all(output.crossings, produced_.crossings);
    move_all(output.departures, produced_.departures);
    move_all(output.far_messages, produced_.far_messages);
    move_all(output.notices, produced_.notices);
    move_all(output.incidents, produced_.incidents);
    produced_.deaths += std::exchange(output.deaths, 0);
    produced_.turns += std::exchange(output.turns, 0);
  }
  if (peers_ != nullptr) peers_->trade(produced_);
}

void World::step_regions(size_t first, size_t end) {
  const std::span<Region* const> regions = std::span(stepping_).subspan(first, end - first);
  for (Region* region : regions) region->stepped = true;
  const bool turns_over_early = peers_ == nullptr && parts_.size() == 1 && !game_.space;
  // A lane may look ahead only within its own run, since another's regions are changing.
  const size_t length = std::clamp<size_t>(regions.size() / (least_runs_a_lane * lanes_.size()), 1, longest_run);
  parallel_->for_each((regions.size() + length - 1) / length, [&](size_t run, size_t lane) {
    RegionStepper& stepper = lanes_[lane]->stepper;
    const size_t stop = std::min((run + 1) * length, regions.size());
    for (size_t nth = run * length; nth < stop; ++nth) {
      prefetch_regions(regions.subspan(nth));
      stepper.step(*regions[nth], tick_, nth + 1 < stop ? regions[nth + 1] : nullptr);
      if (turns_over_early) finish_reading(*regions[nth], stepper.spare_room);
    }
  });
}

// A region's previous tick is let go as soon as it and its neighbours have all been stepped, so that only those at the
// front of the sweep are held twice. Its count starts at zero and each of those steps takes one off, but its own also
// adds their number. So the count comes back to zero with the last of them, and with no other.
void World::finish_reading(Region& region, SpareRoom& spare) {
  const auto is_stepped = [](const Region* other) { return other != nullptr && other->stepped; };
  const auto steps = static_cast<int8_t>(std::ranges::count_if(region.neighbours(), is_stepped));
  for (Region* other : region.neighbours()) {
    if (!is_stepped(other)) continue;
    const auto change = static_cast<int8_t>((other == &region ? steps : 0) - 1);
    if (other->steps_awaited.fetch_add(change, std::memory_order_acq_rel) + change != 0) continue;
    if (other->unknown_to_a_viewer != 0) continue;
    other->turn_over();
    other->release_next_rows(spare);
  }
}

void World::step_interior_then_border() {
  const auto is_interior = [&](const Region* region) {
    for (size_t side = 0; side < region->neighbours().size() && !region->key.is_hold(); ++side) {
      const Region* other = region->around[side];
      if (other != nullptr ? !other->owned : !owns(region->key.beside(side))) return false;
    }
    return true;
  };
  const auto border = std::ranges::stable_partition(stepping_, is_interior);
  const size_t interior = stepping_.size() - border.size();
  for (Region* region : border) schedule(*region);
  stepping_.resize(interior);
  step_regions(0, interior);
  peers_->update_borders();
  take_scheduled();
  step_regions(interior, stepping_.size());
}

void World::land_far_messages(std::vector<Input> inputs) {
  mail_filter_.begin_tick(inputs);
  landing_ = std::move(inputs);
  if (auto due = backstage_.far_messages.extract(tick_)) move_all(due.mapped(), landing_);
  check_landing(game_, charter_.settings, landing_, produced_.incidents);
  arbitrate();

  std::map<Id, std::vector<Mail>> service_mail;
  for (const FarMessage& far_message : landing_) {
    if (const auto* edit = far_message.body.as<GroundEdit>()) {
      edit_ground(*edit);
      continue;
    }
    if (const auto* laid = far_message.body.as<GroundLaid>()) {
      lay_ground(*laid);
      continue;
    }
    if (&far_message.body.type() == game_.settings) {
      change_settings(far_message.body);
      continue;
    }
    if (game_.body(far_message.body).kind) {
      if (far_message.to.empty()) continue;
      EntityCopy born = newborn(game_, far_message.to.front(), far_message);
      if (owns(game_.home_of(born.kind(), born.head()))) produced_.crossings.push_back({std::move(born)});
      continue;
    }
    for (const Id to : far_message.to) regions_.directory().prefetch(to);
    for (const Id to : far_message.to) {
      if (game_.is_record(to)) {
        if (&far_message.body.type() == game_.services[service_of(to)].type)
          put_record(player_of(to), far_message.body.data());
        if (far_message.body.as<Removal>() != nullptr) put_record(player_of(to), nullptr);
      } else if (is_service(to)) {
        const bool mine = service_of(to) < game_.services.size() && !game_.is_shared(to) &&
                          (!share_.services || share_.services(player_of(to)));
        if (mine) service_mail[to].push_back({far_message.sender, &far_message.body});
      } else if (Region* region = regions_.directory().find(to)) {
        if (region->mail.empty()) schedule(*region);
        region->mail.push_back({to, &far_message});
      }
    }
  }

  service_work_.clear();
  for (auto& [id, inbox] : service_mail) {
    std::shared_ptr<void>& state = backstage_.services[id];
    const Type& type = *game_.services[service_of(id)].type;
    const bool removed = std::ranges::any_of(inbox, &Mail::as<Removal>);
    if (!state || removed) state = type.copy(type.blank);
    if (removed) continue;
    service_work_.push_back({id, state.get(), std::move(inbox)});
  }
}

void World::arbitrate() {
  Verdicts verdicts = peers_ != nullptr ? peers_->arbitrate(landing_) : Arbiter(*this, Survey(parts_)).settle(landing_);
  relocations_ = std::move(verdicts.relocations);
  move_all(verdicts.far_messages, landing_);
  for (Notice& notice : verdicts.notices) {
    if (!share_.services || share_.services(notice.player)) produced_.notices.push_back(std::move(notice));
  }
  if (verdicts.atlas) put_atlas(std::move(*verdicts.atlas));
}

void World::lay_ground(const GroundLaid& laid) {
  Chunk chunk;
  if (laid.tiles.size() == chunk.tiles.size()) {
    for (size_t nth = 0; nth < laid.tiles.size(); ++nth) chunk.tiles[nth].bits = laid.tiles[nth];
    terrain_.store(laid, chunk);
  } else {
    terrain_.forget(laid);
  }
  note_ground_change(laid);
}

void World::edit_ground(const GroundEdit& edit) {
  if (edit.repaint != 0) {
    terrain_.repaint(edit, edit.repaint, static_cast<Ground>(edit.paint));
  } else {
    terrain_.set_built(edit, edit.built);
  }
  const ChunkKey first = chunk_of_tile(edit.x, edit.y);
  const ChunkKey last = chunk_of_tile(edit.x + edit.width - 1, edit.y + edit.height - 1);
  for (int32_t y = first.y; y <= last.y; ++y) {
    for (int32_t x = first.x; x <= last.x; ++x) note_ground_change({x, y});
  }
}

void World::change_settings(const Value& settings) {
  charter_.settings = settings;
  for (const auto& lane : lanes_) lane->stepper.use_settings(settings.data());
  // Any wake check may now answer differently.
  for (Region* region : regions_.all()) unsettle(*region);
}

void World::choose_regions() {
  for (; !alarms_.empty() && alarms_.begin()->first <= tick_; alarms_.erase(alarms_.begin())) {
    if (Region* region = regions_.find(alarms_.begin()->second)) schedule(*region);
  }
  if (step_idle_regions_) {
    for (Region* region : regions_.all()) unsettle(*region);
  }
  stepping_.clear();
  take_scheduled();
}

void World::take_scheduled() {
  // Ties are broken by address, which only orders work and so cannot reach the result.
  std::ranges::sort(scheduled_);
  for (const auto& entry : scheduled_) {
    if (stepping_.empty() || stepping_.back() != entry.second) stepping_.push_back(entry.second);
  }
  scheduled_.clear();
}

void World::step_service(ServiceWork& work, Lane& lane) {
  if (!lane.navigator) lane.navigator = std::make_unique<Navigator>(terrain_);
  std::ranges::stable_sort(work.inbox,
                           [&](const Mail& a, const Mail& b) { return read_first(a.sender, b.sender, tick_); });
  merge_frequent(work.inbox);
  if (mail_filter_.is_active()) mail_filter_.apply(work.id, work.inbox);
  if (work.inbox.empty()) return;
  if (tracer_ != nullptr) tracer_->turn_begins(work.id, tick_, work.inbox);
  ServiceTurn turn;
  turn.game_ = &game_;
  turn.tracer_ = tracer_;
  turn.incidents_ = &lane.stepper.output.incidents;
  turn.id_ = work.id;
  turn.tick_ = tick_;
  turn.seed_ = charter_.seed;
  turn.far_delay_ = game_.far_delay;
  turn.settings_ = charter_.settings.data();
  turn.terrain_ = &terrain_;
  turn.navigator_ = lane.navigator.get();
  turn.inbox_ = work.inbox;
  turn.far_messages_ = &lane.stepper.output.far_messages;
  turn.notices_ = &lane.stepper.output.notices;
  detail::rule_running = work.id;
  const Service& service = game_.services[service_of(work.id)];
  service.step(turn, work.state);
  if (has_input(work.inbox)) clamp_state(work.id, *service.type, *service.checks, work.state, *turn.incidents_);
  detail::rule_running = Id::none;
}

}  // namespace myriad
