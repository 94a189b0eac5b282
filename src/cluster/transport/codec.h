// The bytes of the cluster's messages and log entries: described types, in the schema's packed form.
// The order of a stored type's fields is its format. Add a field at the end, `since` a new version.
#pragma once

#include <string>
#include <string_view>

#include "base/refusal.h"
#include "myriad/sim/region.h"
#include "schema/packed.h"

namespace myriad {

template <>
const Type& type_of<RegionKey>();

namespace cluster {

// Bytes from another process, or from a log, that do not decode.
class CorruptData : public Refusal {
 public:
  explicit CorruptData(const std::string& cause) : Refusal("the cluster's data is damaged: " + cause) {}
};

// Throws CorruptData unless all of it was read, and read well.
void finish(BitReader& in);

// Reads the 32 bits that begin a stored entry. A format later than `newest` is refused, in words that follow
// `subject`, such as "the cluster's world is".
uint32_t read_format(BitReader& in, uint32_t newest, std::string_view subject);

Packing packing_of(uint32_t format);

template <class T>
void put(BitWriter& out, const T& value, uint32_t format = UINT32_MAX) {
  write_packed(out, field_type_of<T>(), &value, packing_of(format));
}

// If T itself has an `is_sound()`, the read fails without it.
template <class T>
T get(BitReader& in, uint32_t format = UINT32_MAX) {
  T value{};
  read_packed(in, field_type_of<T>(), &value, packing_of(format));
  if constexpr (requires { value.is_sound(); }) {
    if (!value.is_sound()) in.fail("its parts do not fit together");
  }
  return value;
}

template <class T>
std::string pack(const T& value) {
  BitWriter out;
  put(out, value);
  return out.take();
}

// Throws CorruptData.
template <class T>
T unpack(std::string_view bytes) {
  BitReader in(bytes);
  T value = get<T>(in);
  finish(in);
  return value;
}

}  // namespace cluster
}  // namespace myriad
