// The bits of a job. An offer holds, in order,
//
//   header    the job's id, its number in the game's table, the tick, the brief and the scene's checksum
//   regions    each one's key and, unless the helper predicts it, its ground, records and entities
//
// Work is an offer that leaves nothing out, after the game's name and charter, for a thread that has no replica.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ai/job_scene.h"
#include "myriad/ai.h"
#include "schema/bits.h"

namespace myriad::protocol {

inline constexpr size_t most_commands_per_answer = 256;

// Encodes each piece of a task at most once, however many helpers are offered it.
class OfferWriter {
 public:
  explicit OfferWriter(const Task& task);

  size_t header_bytes() const { return header_.size_bits() / 8; }
  // `known` is in ascending order, and what the helper predicts at the scene's tick.
  void write(BitWriter& out, const Task& task, std::span<const RegionKey> known);
  std::string frame(const Task& task, std::span<const RegionKey> known);

 private:
  BitWriter header_;
  std::vector<BitWriter> parts_;
};

struct JobOffer {
  uint64_t id = 0;
  std::optional<Task> task;  // Empty if the replica differs from the server's world, or the read has failed.
};

// After the frame's kind.
JobOffer read_offer(BitReader& in, const Simulation& replica);

std::string write_work(const Task& task);
Result<Task> read_work(std::span<const Game* const> games, std::string_view work);

// The brief as a helper reads it, which differs if a field was out of its bounds.
Value as_sent(const Value& brief);

// Empty if the commands are too many, too long, or not the job's.
std::string write_answer(const JobKind& job, std::span<const Value> commands);
Result<std::vector<Value>> read_answer(const JobKind& job, std::string_view answer);

}  // namespace myriad::protocol
