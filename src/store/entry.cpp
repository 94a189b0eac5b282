#include "store/entry.h"

#include "sim/state_codec.h"

namespace myriad {

std::string write_entry(const Game& game, Tick tick, std::span<const Input> inputs, std::span<const Mark> marks) {
  BitWriter out;
  out.number(tick);
  out.number(inputs.size());
  StateWriter writer(out, game, tick, {});
  for (const Input& input : inputs) writer.letter(input);
  write_marks(out, marks);
  return out.take();
}

Result<Entry> read_entry(const Game& game, Tick tick, std::string_view bytes) {
  BitReader in(bytes);
  Entry entry = {.tick = in.number()};
  if (entry.tick != tick) in.fail("it is another tick's");
  StateReader reader(in, game, tick, {});
  for (size_t count = in.count(); count > 0 && in.ok(); --count) entry.inputs.push_back(reader.letter());
  entry.marks = read_marks(in);
  if (!in.finish()) return Error{"tick " + std::to_string(tick) + " of the journal: " + in.error()};
  return entry;
}

void write_marks(BitWriter& out, std::span<const Mark> marks) {
  out.number(marks.size());
  for (const Mark& mark : marks) {
    out.number(mark.player, 8);
    out.bits(mark.client, 64);
    out.number(mark.request, 8);
    out.number(mark.tick, 16);
  }
}

std::vector<Mark> read_marks(BitReader& in) {
  std::vector<Mark> marks;
  for (size_t count = in.count(); count > 0 && in.ok(); --count) {
    Mark& mark = marks.emplace_back();
    mark.player = static_cast<Player>(in.number_up_to(last_player, 8));
    mark.client = in.bits(64);
    mark.request = in.number(8);
    mark.tick = in.number(16);
  }
  return marks;
}

void RecentMarks::add(std::span<const Mark> marks) {
  for (const Mark& mark : marks) {
    std::vector<Mark>& kept = by_player_[mark.player];
    std::erase_if(kept, [&](const Mark& old) { return old.client == mark.client; });
    if (kept.size() == clients_per_player) kept.erase(kept.begin());
    kept.push_back(mark);
  }
}

bool RecentMarks::covers(const Mark& mark) const {
  const auto kept = by_player_.find(mark.player);
  return kept != by_player_.end() && std::ranges::any_of(kept->second, [&](const Mark& old) {
           return old.client == mark.client && old.request >= mark.request;
         });
}

std::vector<Mark> RecentMarks::all() const {
  std::vector<Mark> marks;
  for (const auto& kept : by_player_) marks.insert(marks.end(), kept.second.begin(), kept.second.end());
  return marks;
}

}  // namespace myriad
