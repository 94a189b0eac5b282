#include "cluster/transport/chunks.h"

#include <algorithm>

#include "schema/bits.h"

namespace myriad::cluster {
namespace {

// A chunk starts with one of these. All but a whole one go on with the message's number and the chunks left.
constexpr char chunk_whole = 'w';
constexpr char chunk_first = 'f';
constexpr char chunk_later = 'l';
constexpr size_t chunk_header_bytes = 13;

}  // namespace

void each_chunk(std::string_view message, uint64_t number, const std::function<void(const std::string&)>& take) {
  if (message.size() <= most_entry_bytes) return take(std::string(1, chunk_whole).append(message));
  for (size_t start = 0; start < message.size(); start += most_entry_bytes) {
    BitWriter header;
    header.bits(start == 0 ? chunk_first : chunk_later, 8);
    header.bits(number, 64);
    header.bits((message.size() - start - 1) / most_entry_bytes, 32);
    take(header.take().append(message.substr(start, most_entry_bytes)));
  }
}

std::optional<std::string> Reassembler::add(std::string_view chunk) {
  if (chunk.starts_with(chunk_whole)) return std::string(chunk.substr(1));
  BitReader header(chunk);
  const bool is_first = header.bits(8) == chunk_first;
  const uint64_t number = header.bits(64);
  const uint64_t left = header.bits(32);
  if (!header.ok()) return std::nullopt;
  if (is_first) {
    if (under_way_.size() == most_under_way)
      under_way_.erase(std::ranges::min_element(under_way_, {}, [](const auto& entry) { return entry.second.begun; }));
    under_way_[number] = {"", left + 1, ++begun_};
  }
  auto partial = under_way_.extract(number);
  if (partial.empty() || --partial.mapped().chunks_left != left) return std::nullopt;
  partial.mapped().bytes.append(chunk.substr(chunk_header_bytes));
  if (left == 0) return std::move(partial.mapped().bytes);
  under_way_.insert(std::move(partial));
  return std::nullopt;
}

}  // namespace myriad::cluster
