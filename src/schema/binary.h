// The binary form of a value is its difference from a base, by default the type's blank.
// How many bits a read takes never depends on the base, so a reader with a wrong base still reaches the end.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "myriad/fixed/point.h"
#include "myriad/schema/describe.h"
#include "myriad/schema/result.h"
#include "schema/bits.h"

namespace myriad {

// A shorter name for ids that both sides hold.
class IdNames {
 public:
  virtual ~IdNames() = default;
  // False, having written nothing, when the id has no such name.
  virtual bool write(BitWriter& out, Id id) const = 0;
  virtual Id read(BitReader& in) const = 0;
};

// What a run of values shares. The writer and the reader must set it up alike.
struct Coding {
  Point anchor = {};  // Positions near it are short.
  Sight sight = Sight::everything;
  const IdNames* names = nullptr;
  // Siblings have neighbouring ids, so an id near a recent one is short.
  std::array<uint64_t, 16> recent_ids = {};
};

void write_id(BitWriter& out, Id id, Coding& coding);
Id read_id(BitReader& in, Coding& coding);
void write_point(BitWriter& out, Point point, Point from);
Point read_point(BitReader& in, Point from);

// A value that `first_fault` objects to is written as the nearest one that it allows.
void write_value(BitWriter& out, const Type& type, const void* value, const void* base, Coding& coding);
// `value` holds the base on entry. A value outside its field's bounds fails the read.
void read_value(BitReader& in, const Type& type, void* value, Coding& coding);

void write_record(BitWriter& out, const Value& record, Coding& coding);
Value read_record(BitReader& in, const Type& type, Coding& coding);

template <class T>
void write_record(BitWriter& out, const T& record) {
  Coding coding;
  write_value(out, type_of<T>(), &record, type_of<T>().blank, coding);
}

template <class T>
T read_record(BitReader& in) {
  T record{};
  Coding coding;
  read_value(in, type_of<T>(), &record, coding);
  return record;
}

}  // namespace myriad
