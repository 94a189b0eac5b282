#include "store/journal/entry.h"

#include "sim/save/state_codec.h"

namespace myriad {

std::string write_entry(const Game& game, Tick tick, std::span<const Input> inputs,
                        std::span<const AppliedRequest> requests) {
  BitWriter out;
  out.number(tick);
  out.number(inputs.size());
  StateWriter writer(out, game, tick, {});
  for (const Input& input : inputs) writer.far_message(input);
  write_requests(out, requests);
  return out.take();
}

Result<JournalEntry> read_entry(const Game& game, Tick tick, std::string_view bytes) {
  BitReader in(bytes);
  JournalEntry entry = {.tick = in.number()};
  if (entry.tick != tick) in.fail("it is another tick's");
  StateReader reader(in, game, tick, {});
  for (size_t count = in.count(); count > 0 && in.ok(); --count) entry.inputs.push_back(reader.far_message());
  entry.requests = read_requests(in);
  if (!in.finish()) return Error{"tick " + std::to_string(tick) + " of the journal: " + in.error()};
  return entry;
}

}  // namespace myriad
