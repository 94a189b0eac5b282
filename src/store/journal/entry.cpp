#include "store/journal/entry.h"

#include "sim/save/state_codec.h"

namespace myriad {

std::string write_entry(const Game& game, Tick tick, std::span<const Input> inputs,
                        std::span<const AppliedRequest> marks) {
  BitWriter out;
  out.number(tick);
  out.number(inputs.size());
  StateWriter writer(out, game, tick, {});
  for (const Input& input : inputs) writer.far_message(input);
  write_marks(out, marks);
  return out.take();
}

Result<Entry> read_entry(const Game& game, Tick tick, std::string_view bytes) {
  BitReader in(bytes);
  Entry entry = {.tick = in.number()};
  if (entry.tick != tick) in.fail("it is another tick's");
  StateReader reader(in, game, tick, {});
  for (size_t count = in.count(); count > 0 && in.ok(); --count) entry.inputs.push_back(reader.far_message());
  entry.marks = read_marks(in);
  if (!in.finish()) return Error{"tick " + std::to_string(tick) + " of the journal: " + in.error()};
  return entry;
}

}  // namespace myriad
