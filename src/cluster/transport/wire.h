// Packs the cluster's own plain structs. Each lists its members in `static auto fields(auto& self)`, and may have
// an `is_sound()` without which it does not decode.
#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "base/refusal.h"
#include "sim/save/state_codec.h"

namespace myriad::cluster {

// Bytes from another process, or from a log, that do not decode.
class CorruptData : public Refusal {
 public:
  explicit CorruptData(const std::string& cause) : Refusal("the cluster's data is damaged: " + cause) {}
};

inline void finish(BitReader& in) {
  if (!in.finish()) throw CorruptData(in.error());
}

template <class T>
void put(BitWriter& out, const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    out.flag(value);
  } else if constexpr (std::is_signed_v<T>) {
    out.signed_number(value, 7);
  } else if constexpr (std::is_unsigned_v<T>) {
    out.number(value, 7);
  } else if constexpr (std::is_same_v<T, Id>) {
    out.bits(raw(value), 64);
  } else if constexpr (std::is_same_v<T, std::string>) {
    out.text(value);
  } else if constexpr (std::is_same_v<T, RegionKey>) {
    write_region_key(out, value, {});
  } else if constexpr (requires { value.has_value(); }) {
    out.flag(value.has_value());
    if (value.has_value()) put(out, *value);
  } else if constexpr (requires { value.size(); }) {
    out.number(value.size());
    for (const typename T::value_type& item : value) put(out, item);
  } else {
    std::apply([&](const auto&... field) { (put(out, field), ...); }, T::fields(value));
  }
}

template <class T>
T get(BitReader& in) {
  T value{};
  if constexpr (std::is_same_v<T, bool>) {
    value = in.flag();
  } else if constexpr (std::is_signed_v<T>) {
    value = static_cast<T>(in.signed_number(7));
  } else if constexpr (std::is_unsigned_v<T>) {
    value = static_cast<T>(in.number(7));
  } else if constexpr (std::is_same_v<T, Id>) {
    value = Id{in.bits(64)};
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = in.text(SIZE_MAX);
  } else if constexpr (std::is_same_v<T, RegionKey>) {
    value = read_region_key(in, {}, true);
  } else if constexpr (requires { value.has_value(); }) {
    if (in.flag()) value = get<typename T::value_type>(in);
  } else if constexpr (requires { value.size(); }) {
    for (size_t count = in.count(); count > 0 && in.ok(); --count) value.push_back(get<typename T::value_type>(in));
  } else {
    std::apply([&](auto&... field) { ((field = get<std::remove_reference_t<decltype(field)>>(in)), ...); },
               T::fields(value));
    if constexpr (requires { value.is_sound(); }) {
      if (!value.is_sound()) in.fail("its parts do not fit together");
    }
  }
  return value;
}

template <class T>
std::string pack(const T& value) {
  BitWriter out;
  put(out, value);
  return out.take();
}

template <class T>
T unpack(std::string_view bytes) {
  BitReader in(bytes);
  T value = get<T>(in);
  finish(in);
  return value;
}

}  // namespace myriad::cluster
