// Refuses, while compiling, state that holds a float or a pointer, whether or not that member is described.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

namespace myriad::detail {

// Members past this many, counting each element of a C array, are not looked at.
inline constexpr size_t most_members_inspected = 64;

template <class State, class Member>
constexpr void inspect_member();

// Initialises a member of any type, and so learns that type.
template <class State>
struct Inspector {
  template <class Member>
  operator Member() const {
    inspect_member<State, Member>();
    return Member{};
  }
};

struct AnyMember {
  template <class Member>
  operator Member() const;
};

template <class Record, size_t... Nth>
constexpr bool has_members(std::index_sequence<Nth...> /*places*/) {
  return requires { Record{(void(Nth), AnyMember{})...}; };
}

template <class Record, size_t Least = 0, size_t Most = most_members_inspected>
constexpr size_t count_members() {
  constexpr size_t middle = (Least + Most + 1) / 2;
  if constexpr (Least == Most) {
    return Least;
  } else if constexpr (has_members<Record>(std::make_index_sequence<middle>())) {
    return count_members<Record, middle, Most>();
  } else {
    return count_members<Record, Least, middle - 1>();
  }
}

template <class State, class Record, size_t... Nth>
void inspect_members(std::index_sequence<Nth...> /*places*/) {
  (void)Record{(void(Nth), Inspector<State>{})...};
}

template <class State, class Member>
constexpr void inspect_member() {
  static_assert(!std::is_floating_point_v<Member>,
                "state holds integers only, because floats differ between machines: count in steps or thousandths");
  static_assert(!std::is_pointer_v<Member>,
                "state holds no pointers, because it is copied, saved and sent: name another entity by its Id");
  if constexpr (requires { typename Member::value_type; }) {
    inspect_member<State, typename Member::value_type>();
  } else if constexpr (std::is_class_v<Member> && std::is_aggregate_v<Member>) {
    // Naming the function instantiates it, and it need never run.
    (void)static_cast<void (*)(std::make_index_sequence<count_members<Member>()>)>(&inspect_members<State, Member>);
  }
}

template <class State>
constexpr void check_state_type() {
  inspect_member<State, State>();
}

}  // namespace myriad::detail
