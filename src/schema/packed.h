// The packed form of a value: every field whole, in the order of its description. It is for what the engine's own
// processes exchange and store, so a text or a list is limited by the size of the input, and not by `at_most`.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "myriad/schema/describe.h"
#include "schema/bits.h"

namespace myriad {

// A `std::optional` that can be a field. It is described as a list of at most one.
template <class T>
class Optional : public std::optional<T> {
 public:
  using std::optional<T>::optional;
  using std::optional<T>::operator=;
  Optional(std::optional<T> value) : std::optional<T>(std::move(value)) {}

  static constexpr size_t capacity() { return 1; }
  size_t size() const { return this->has_value() ? 1 : 0; }
  T* data() { return this->has_value() ? &**this : nullptr; }
  const T* data() const { return this->has_value() ? &**this : nullptr; }
  void resize(size_t count) {
    if (count == 0) {
      this->reset();
    } else if (!this->has_value()) {
      this->emplace(T{});
    }
  }
};

// For a record that has a shorter form of its own.
struct RecordCodec {
  const Type* type = nullptr;
  void (*write)(BitWriter& out, const void* record) = nullptr;
  void (*read)(BitReader& in, void* record) = nullptr;
};

// The writer and the reader must set it up alike.
struct Packing {
  uint32_t version = UINT32_MAX;  // Fields that are `since` a later one are left out.
  std::span<const RecordCodec> codecs = {};
};

void write_packed(BitWriter& out, const Type& type, const void* value, const Packing& packing);
// `value` is blank on entry. A number outside its field's range fails the read.
void read_packed(BitReader& in, const Type& type, void* value, const Packing& packing);

// Of anything that can be a field, and not only of a record.
template <class T>
const Type& field_type_of() {
  static const Type type = detail::type_for<T>();
  return type;
}

}  // namespace myriad
