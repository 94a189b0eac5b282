// The run-time description of a piece of state. Hashing, saving, diffs, the wire and JSON all read this and nothing
// else.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace myriad {

enum class Form : uint8_t { boolean, integer, choice, id, position, offset, text, list, record };

// Which fields an operation covers.
enum class Sight : uint8_t { everything, public_only, secrets_only };

// Who may send a message. A player's is posted for them by a command that has been checked.
enum class Sender : uint8_t { player = 1, entity = 2, service = 4 };

struct Field;
struct Type;

// An author's function that fills in a record from the fields that an earlier build stored.
struct Converter {
  uint16_t version = 0;  // It runs on what earlier versions stored. With zero, the stored description decides.
  const Type* from = nullptr;
  void (*function)() = nullptr;
  void (*call)(void (*function)(), const void* old, void* record) = nullptr;
};

struct Type {
  Form form = Form::record;
  uint32_t size = 0;
  const void* blank = nullptr;  // A default-constructed value; encodings are differences from it.

  // Booleans, integers and choices. An unsigned 64-bit integer with no stated range takes every value.
  bool is_signed = false;
  bool unbounded = false;
  int64_t least = 0;
  int64_t most = 0;
  std::vector<std::string_view> choices;
  std::vector<std::pair<std::string_view, std::string_view>> renamed_choices;  // From, and to.

  // Texts and lists.
  size_t capacity = 0;
  std::shared_ptr<Type> element;
  size_t (*count)(const void* list) = nullptr;
  const void* (*items)(const void* list) = nullptr;
  void* (*resize)(void* list, size_t count) = nullptr;  // Returns the items.

  // Records.
  std::string_view name;
  std::vector<std::string_view> former_names;
  std::vector<Converter> converters;
  std::vector<Field> fields;
  bool has_secrets = false;
  std::shared_ptr<void> (*copy)(const void* value) = nullptr;
  // As `T record;` would, leaving members without an initialiser as they were. Null if it needs destroying.
  void (*declare_at)(void* memory) = nullptr;

  // Messages.
  bool frequent = false;  // Only the latest matters, so one may be lost.
  bool reliable = false;  // It comes back if its recipient is gone.
  bool secret = false;    // It reaches no client but that of its recipient's owner.
  bool standing = false;  // An order that explains what its recipient does from then on.
  uint8_t senders = UINT8_MAX;

  bool may_come_from(Sender sender) const { return (senders & static_cast<uint8_t>(sender)) != 0; }

  const void* item(const void* list, size_t index) const {
    return static_cast<const std::byte*>(items(list)) + index * element->size;
  }
};

struct Field {
  std::string_view name;
  uint32_t offset = 0;
  Type type;
  bool secret = false;
  bool required = false;  // In JSON and TOML.
  uint16_t since = 1;     // The game's version that added it.
  std::vector<std::string_view> former_names = {};

  const void* in(const void* record) const { return static_cast<const std::byte*>(record) + offset; }
  void* in(void* record) const { return static_cast<std::byte*>(record) + offset; }
  bool seen_with(Sight sight) const { return sight == Sight::everything || secret == (sight == Sight::secrets_only); }
};

// For booleans, integers, choices and ids.
int64_t load_integer(const Type& type, const void* value);
void store_integer(const Type& type, void* value, int64_t number);

uint64_t hash_value(const Type& type, const void* value, Sight sight = Sight::everything);
bool same_value(const Type& type, const void* a, const void* b, Sight sight = Sight::everything);
// Copies one value over another of the same type.
void assign_value(const Type& type, void* to, const void* from);

}  // namespace myriad
