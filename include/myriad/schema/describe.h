// How a struct declares its fields, once:
//
//   struct Door {
//     uint8_t wear = 0;
//     static void describe(Describe<Door>& door) {
//       door.name("door");
//       door.field("wear", &Door::wear).range(0, 100).since(2);
//     }
//   };
#pragma once

#include <initializer_list>
#include <limits>
#include <memory>
#include <new>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "myriad/detail/type.h"
#include "myriad/fixed/point.h"
#include "myriad/schema/state.h"

namespace myriad {

// The bound of a text or a vector that states none of its own.
inline constexpr size_t default_capacity = 255;

// The run-time description of a described struct.
template <class T>
const Type& type_of();

// What `Describe::field` returns. On a list, `range`, `choices` and `offset` apply to its elements.
class FieldOptions {
 public:
  explicit FieldOptions(Field& field) : field_(field) {}

  // The allowed values, which also set the field's width in bits.
  FieldOptions& range(int64_t least, int64_t most);
  // The names of an enumeration's values, which must count up from zero.
  FieldOptions& choices(std::span<const std::string_view> names);
  FieldOptions& choices(std::initializer_list<std::string_view> names) {
    return choices(std::span(names.begin(), names.end()));
  }
  // The point is a displacement, not a place on the map.
  FieldOptions& offset();
  // The greatest length of a list or a string.
  FieldOptions& at_most(size_t capacity);
  // JSON and TOML must supply it.
  FieldOptions& required();
  // The `Game::version` that added it.
  FieldOptions& since(uint16_t version);
  // Names that a stored world may have for the field, or for one of its choices: see docs/authors/migrations.md.
  FieldOptions& renamed_from(std::string_view former);
  FieldOptions& renamed_choice(std::string_view former, std::string_view present);

 private:
  Type& leaf();
  Field& field_;
};

namespace detail {

template <class T>
inline constexpr bool is_secret = false;
template <class T>
inline constexpr bool is_secret<Secret<T>> = true;

template <class T>
const T& blank_of() {
  static const T blank{};
  return blank;
}

template <class T>
Type type_for();
template <class T>
Type type_inside(const Secret<T>* /*tag*/) {
  return type_for<T>();
}

template <class List>
void describe_list(Type& type) {
  type.form = Form::list;
  type.capacity = default_capacity;
  if constexpr (requires { std::integral_constant<size_t, List::capacity()>(); }) type.capacity = List::capacity();
  type.element = std::make_shared<Type>(type_for<typename List::value_type>());
  type.count = [](const void* list) { return static_cast<const List*>(list)->size(); };
  type.items = [](const void* list) -> const void* { return static_cast<const List*>(list)->data(); };
  type.resize = [](void* list, size_t count) -> void* {
    static_cast<List*>(list)->resize(count);
    return static_cast<List*>(list)->data();
  };
}

template <class T>
Type type_for() {
  static_assert(!std::is_floating_point_v<T>, "state holds integers only: floats differ between machines");
  static_assert(!std::is_pointer_v<T>, "state holds no pointers: name another entity by its Id");
  static_assert(!std::is_same_v<T, char>, "the sign of char differs between machines: use int8_t or uint8_t");
  Type type;
  type.size = sizeof(T);
  type.blank = &blank_of<T>();
  if constexpr (is_secret<T>) {
    return type_inside(static_cast<const T*>(nullptr));
  } else if constexpr (std::is_same_v<T, Id>) {
    type.form = Form::id;
  } else if constexpr (std::is_same_v<T, Point>) {
    type.form = Form::position;
  } else if constexpr (std::is_enum_v<T>) {
    type.form = Form::choice;
  } else if constexpr (std::is_integral_v<T>) {
    type.form = std::is_same_v<T, bool> ? Form::boolean : Form::integer;
    type.is_signed = std::is_signed_v<T>;
    type.unbounded = std::is_unsigned_v<T> && sizeof(T) == 8;
    type.least = int64_t{std::numeric_limits<T>::min()};
    type.most = type.unbounded ? INT64_MAX : static_cast<int64_t>(std::numeric_limits<T>::max());
  } else if constexpr (std::is_same_v<T, std::string>) {
    type.form = Form::text;
    type.capacity = default_capacity;
  } else if constexpr (requires { typename T::value_type; }) {
    describe_list<T>(type);
  } else {
    return type_of<T>();
  }
  return type;
}

}  // namespace detail

// What a struct's static `describe` receives. One description drives hashing, saving, migration, the wire and JSON.
template <class Record>
class Describe {
 public:
  explicit Describe(Type& type) : type_(type) {}

  // The type's name in saves, JSON and errors.
  void name(std::string_view text) { type_.name = text; }

  // A name that a stored world may have for the type: see docs/authors/migrations.md.
  void renamed_from(std::string_view former) { type_.former_names.push_back(former); }
  // Runs at load on each record that a version before this one stored. `Old` describes the fields that it reads.
  template <class Old>
  void convert(uint16_t version, void (*function)(const Old&, Record&)) {
    static_assert(!std::is_same_v<Old, Record>, "give `convert` a struct of its own, with the fields that it reads");
    type_.converters.push_back({version, &type_of<Old>(), reinterpret_cast<void (*)()>(function),
                                [](void (*erased)(), const void* old, void* record) {
                                  reinterpret_cast<decltype(function)>(erased)(*static_cast<const Old*>(old),
                                                                               *static_cast<Record*>(record));
                                }});
  }
  // Runs on each record that was stored with all of `Old`'s fields, of which this record must have lost one.
  template <class Old>
  void convert(void (*function)(const Old&, Record&)) {
    convert<Old>(0, function);
  }

  // If several of this message from one sender arrive on the same tick, only the last is delivered.
  void frequent() { type_.frequent = true; }
  // If this message's recipient no longer exists, its sender receives `Undeliverable`.
  void reliable() { type_.reliable = true; }
  // This message is replicated only to its recipient's owner.
  void secret() { type_.secret = true; }
  // This message is a standing order, which `myriad trace` treats as the cause of its recipient's later actions.
  void standing() { type_.standing = true; }
  // Who may send this message; anyone by default.
  void sent_by(std::initializer_list<Sender> senders) {
    type_.senders = 0;
    for (const Sender sender : senders) type_.senders |= static_cast<uint8_t>(sender);
  }
  // Only entities and services may.
  void server_only() { sent_by({Sender::entity, Sender::service}); }
  // The record has a `uint64_t request`, which `ask` fills in.
  void request() {
    reliable();
    field("request", &Record::request);
  }
  // The record has a `uint64_t reply_to`, which `reply` fills in.
  void reply() { field("reply_to", &Record::reply_to); }

  // Describes one member. State that is not described is not saved, hashed or sent.
  template <class Member, class Base>
  FieldOptions field(std::string_view text, Member Base::* member) {
    const Record& blank = detail::blank_of<Record>();
    const auto offset =
        reinterpret_cast<const std::byte*>(&(blank.*member)) - reinterpret_cast<const std::byte*>(&blank);
    type_.has_secrets |= detail::is_secret<Member>;
    type_.fields.push_back(
        {text, static_cast<uint32_t>(offset), detail::type_for<Member>(), detail::is_secret<Member>});
    return FieldOptions(type_.fields.back());
  }

 private:
  Type& type_;
};

// One object per record type, so its address identifies the type.
template <class T>
const Type& type_of() {
  static const Type described = [] {
    Type type;
    type.size = sizeof(T);
    type.blank = &detail::blank_of<T>();
    type.copy = [](const void* value) -> std::shared_ptr<void> {
      return std::make_shared<T>(*static_cast<const T*>(value));
    };
    if constexpr (std::is_trivially_destructible_v<T>) type.declare_at = [](void* memory) { new (memory) T; };
    Describe<T> describe(type);
    T::describe(describe);
    return type;
  }();
  return described;
}

// An immutable record of any described type. Copies share it.
class Value {
 public:
  Value() = default;
  Value(const Type& type, std::shared_ptr<const void> data) : type_(&type), data_(std::move(data)) {}

  // Wraps a described struct.
  template <class T>
  static Value of(T record) {
    return {type_of<T>(), std::make_shared<const T>(std::move(record))};
  }

  // False if it is empty.
  explicit operator bool() const { return type_ != nullptr; }
  const Type& type() const { return *type_; }
  const void* data() const { return data_.get(); }
  // Null when it holds another type.
  template <class T>
  const T* as() const {
    return type_ == &type_of<T>() ? static_cast<const T*>(data()) : nullptr;
  }
  uint64_t hash() const;

 private:
  const Type* type_ = nullptr;
  std::shared_ptr<const void> data_;
};

}  // namespace myriad
