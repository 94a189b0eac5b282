#include "schema/packed.h"

#include <string>

#include "schema/binary.h"

namespace myriad {
namespace {

constexpr int packed_number_order = 7;

bool is_flag(const Type& type) { return type.least == 0 && type.most == 1; }

// A field holds a copy of its record's type, so it is known by the blank that they share.
const RecordCodec* codec_for(const Type& type, const Packing& packing) {
  for (const RecordCodec& codec : packing.codecs) {
    if (codec.type->blank == type.blank) return &codec;
  }
  return nullptr;
}

void write_packed_integer(BitWriter& out, const Type& type, int64_t number) {
  if (is_flag(type)) {
    out.flag(number != 0);
  } else {
    out.number(type.is_signed ? zigzag(number) : static_cast<uint64_t>(number), packed_number_order);
  }
}

int64_t read_packed_integer(BitReader& in, const Type& type) {
  if (is_flag(type)) return in.flag() ? 1 : 0;
  const uint64_t bits = in.number(packed_number_order);
  const int64_t number = type.is_signed ? unzigzag(bits) : static_cast<int64_t>(bits);
  if (type.unbounded || (number >= type.least && number <= type.most)) return number;
  in.fail(std::to_string(number) + " is outside " + std::to_string(type.least) + " to " + std::to_string(type.most));
  return type.least;
}

void write_packed_list(BitWriter& out, const Type& type, const void* list, const Packing& packing) {
  const size_t count = type.count(list);
  if (type.capacity == 1) {
    out.flag(count != 0);
  } else {
    out.number(count);
  }
  for (size_t index = 0; index < count; ++index) write_packed(out, *type.element, type.item(list, index), packing);
}

// The list grows as its items are read, so a forged count reserves nothing.
void read_packed_list(BitReader& in, const Type& type, void* list, const Packing& packing) {
  const size_t count = type.capacity == 1 ? static_cast<size_t>(in.flag()) : in.count();
  type.resize(list, 0);
  for (size_t index = 0; index < count && in.ok(); ++index) {
    auto* items = static_cast<std::byte*>(type.resize(list, index + 1));
    if (type.count(list) == index) return in.fail("a list is too long");
    read_packed(in, *type.element, items + index * type.element->size, packing);
  }
}

}  // namespace

void write_packed(BitWriter& out, const Type& type, const void* value, const Packing& packing) {
  switch (type.form) {
    case Form::id:
      return out.bits(raw(*static_cast<const Id*>(value)), 64);
    case Form::position:
    case Form::offset:
      return write_point(out, *static_cast<const Point*>(value), {});
    case Form::text:
      return out.text(*static_cast<const std::string*>(value));
    case Form::list:
      return write_packed_list(out, type, value, packing);
    case Form::record:
      if (const RecordCodec* codec = codec_for(type, packing)) return codec->write(out, value);
      for (const Field& field : type.fields) {
        if (field.since <= packing.version) write_packed(out, field.type, field.in(value), packing);
      }
      return;
    default:
      return write_packed_integer(out, type, load_integer(type, value));
  }
}

void read_packed(BitReader& in, const Type& type, void* value, const Packing& packing) {
  switch (type.form) {
    case Form::id:
      *static_cast<Id*>(value) = Id{in.bits(64)};
      return;
    case Form::position:
    case Form::offset:
      *static_cast<Point*>(value) = read_point(in, {});
      return;
    case Form::text:
      *static_cast<std::string*>(value) = in.text(SIZE_MAX);
      return;
    case Form::list:
      return read_packed_list(in, type, value, packing);
    case Form::record:
      if (const RecordCodec* codec = codec_for(type, packing)) return codec->read(in, value);
      for (const Field& field : type.fields) {
        if (field.since <= packing.version) read_packed(in, field.type, field.in(value), packing);
      }
      return;
    default:
      return store_integer(type, value, read_packed_integer(in, type));
  }
}

}  // namespace myriad
