// An entity's attributes: the parts of its `Look` and its `Head` that say how to draw it. This is their one
// description. The stream, the JSON protocol, the client's draw list, the C library and the page all follow it.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "myriad/sim/look.h"

// ROW(member of `Look` or `Head`, its type below, who is shown it, when the JSON protocol writes it).
// The order is that of the C interface's struct, so add new rows at the end.
#define MYRIAD_ATTRIBUTES(ROW)                 \
  ROW(health, Number, everyone, always)        \
  ROW(activity, Name, owner_only, always)      \
  ROW(idle, Flag, owner_only, never)           \
  ROW(progress, Number, everyone, unless_zero) \
  ROW(variant, Number, everyone, unless_zero)  \
  ROW(veiled, Flag, everyone, never)           \
  ROW(kind, Name, everyone, always)            \
  ROW(owner, PlayerId, everyone, always)       \
  ROW(radius, Length, everyone, never)         \
  ROW(most_health, Number, everyone, never)    \
  ROW(banner, PlayerId, everyone, unless_zero) \
  ROW(details, Details, owner_only, always)

namespace myriad::protocol {

// Each type has a packed form, in 32-bit words, and a plain form for presenters. The page knows it by `name`.
namespace attribute {

struct Number {
  static constexpr std::string_view name = "number";
  using Packed = int32_t;
  using Plain = int32_t;
};
struct Flag {
  static constexpr std::string_view name = "flag";
  using Packed = int32_t;
  using Plain = bool;
};
struct PlayerId {
  static constexpr std::string_view name = "player";
  using Packed = Player;
  using Plain = Player;
};
struct Length {
  static constexpr std::string_view name = "length";
  using Packed = int32_t;  // In fixed point.
  using Plain = double;    // In tiles or metres.
};
struct Name {
  static constexpr std::string_view name = "name";
  using Packed = uint32_t;  // An index into a table of names, whose first is empty.
  using Plain = std::string;
};
struct Details {
  static constexpr std::string_view name = "details";
  using Packed = std::array<int32_t, most_details>;
  using Plain = std::vector<std::pair<std::string, int32_t>>;
};

enum class ShownTo : uint8_t { everyone, owner_only };
enum class InJson : uint8_t { always, unless_zero, never };

template <class Type, ShownTo Audience, InJson Written>
struct Info {
  template <class Other>
  static constexpr bool is = std::is_same_v<Type, Other>;
  static constexpr std::string_view type_name = Type::name;
  static constexpr ShownTo shown_to = Audience;
  static constexpr InJson in_json = Written;

  std::string_view name;
};

}  // namespace attribute

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, not expressions.
struct Attributes {
#define MYRIAD_ROW(member, Type, ...) attribute::Type::Packed member{};
  MYRIAD_ATTRIBUTES(MYRIAD_ROW)
#undef MYRIAD_ROW

  bool operator==(const Attributes& other) const { return std::memcmp(this, &other, sizeof(Attributes)) == 0; }
};

struct PlainAttributes {
#define MYRIAD_ROW(member, Type, ...) attribute::Type::Plain member{};
  MYRIAD_ATTRIBUTES(MYRIAD_ROW)
#undef MYRIAD_ROW
};

// Calls `visit(info, member...)` for each attribute, with the member of that name in each of the records.
template <class Visit, class... Records>
constexpr void for_each_attribute(const Visit& visit, Records&... records) {
  using namespace attribute;
#define MYRIAD_ROW(member, Type, shown_to, in_json) \
  visit(Info<Type, ShownTo::shown_to, InJson::in_json>{#member}, records.member...);
  MYRIAD_ATTRIBUTES(MYRIAD_ROW)
#undef MYRIAD_ROW
}
// NOLINTEND(bugprone-macro-parentheses)

static_assert(std::has_unique_object_representations_v<Attributes>, "they are compared and sent as words");
using AttributeWords = std::array<int32_t, sizeof(Attributes) / sizeof(int32_t)>;

// Every attribute as the rules give it.
struct AttributeSource : Look {
  AttributeSource(const Head& head, const Look& look) : Look(look), owner(head.owner), idle(head.idle) {}

  Player owner;
  bool idle;
};

// Leaves alone what only the owner is shown, unless `is_owner`. `index_of(name, previous index)` numbers the names.
// True if any has changed.
template <class IndexOf>
bool pack_attributes(Attributes& packed, const AttributeSource& source, bool is_owner, const IndexOf& index_of) {
  bool changed = false;
  for_each_attribute(
      [&]<class Info>(Info /*info*/, auto& to, const auto& from) {
        if (Info::shown_to == attribute::ShownTo::owner_only && !is_owner) return;
        const auto before = to;
        if constexpr (Info::template is<attribute::Name>) {
          to = index_of(from, to);
        } else {
          to = from;
        }
        changed |= to != before;
      },
      packed, source);
  return changed;
}

inline void blank_out_owners_attributes(Attributes& packed) {
  for_each_attribute(
      []<class Info>(Info /*info*/, auto& value) {
        if constexpr (Info::shown_to == attribute::ShownTo::owner_only) value = {};
      },
      packed);
}

// Calls `visit` with each index into the table of names.
template <class Packed, class Visit>
void for_each_name(Packed& attributes, const Visit& visit) {
  for_each_attribute(
      [&]<class Info>(Info /*info*/, auto& value) {
        if constexpr (Info::template is<attribute::Name>) visit(value);
      },
      attributes);
}

namespace attribute {

struct AnyMember {
  template <class Member>
  operator Member() const;
};

template <class Record, class... Members>
consteval size_t member_count() {
  if constexpr (requires { Record{Members()..., AnyMember()}; }) {
    return member_count<Record, Members..., AnyMember>();
  } else {
    return sizeof...(Members);
  }
}

// Two attributes are the `Head`'s. Three members of `Look` travel apart: `target`, `striking` and `detail_names`.
static_assert(member_count<Look>() - 3 == member_count<Attributes>() - 2,
              "give each new member of Look a row in MYRIAD_ATTRIBUTES");

}  // namespace attribute
}  // namespace myriad::protocol
