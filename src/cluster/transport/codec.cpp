#include "cluster/transport/codec.h"

#include <fmt/core.h>

#include "sim/save/state_codec.h"

namespace myriad {
namespace {

struct DescribedRegionKey : RegionKey {
  static void describe(Describe<DescribedRegionKey>& key) {
    key.field("place", &RegionKey::place);
    key.field("level", &RegionKey::level);
    key.field("z", &RegionKey::z);
    key.field("y", &RegionKey::y);
    key.field("x", &RegionKey::x);
  }
};

}  // namespace

template <>
const Type& type_of<RegionKey>() {
  return type_of<DescribedRegionKey>();
}

namespace cluster {

void finish(BitReader& in) {
  if (!in.finish()) throw CorruptData(in.error());
}

uint32_t read_format(BitReader& in, uint32_t newest, std::string_view subject) {
  const auto format = static_cast<uint32_t>(in.bits(32));
  if (format == 0) throw CorruptData("an entry has no format");
  if (format > newest) {
    throw Refusal(
        fmt::format("{} in format {}, but this build reads up to {}; use a newer one", subject, format, newest));
  }
  return format;
}

Packing packing_of(uint32_t format) {
  static const RecordCodec region_key = {
      &type_of<RegionKey>(),
      [](BitWriter& out, const void* key) { write_region_key(out, *static_cast<const RegionKey*>(key), {}); },
      [](BitReader& in, void* key) { *static_cast<RegionKey*>(key) = read_region_key(in, {}, true); }};
  return {format, {&region_key, 1}};
}

}  // namespace cluster
}  // namespace myriad
