#include "schema/stored_types.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <nlohmann/json.hpp>

#include "myriad/fixed/point.h"

namespace myriad {
namespace {

using Text = nlohmann::json;

// Every scalar takes one word. A record starts with a word that points to its type, since `Type::copy` is told
// nothing else. A flat list is its count and then room for every item; any other is a `HeapList`.
constexpr uint32_t word = 8;
constexpr uint64_t largest_stored_value = 1U << 20U;
constexpr int deepest_stored_type = 32;
constexpr size_t most_stored_types = 1U << 16U;
constexpr uint64_t most_blank_bytes = 1U << 26U;

constexpr uint32_t whole_words(size_t bytes) { return static_cast<uint32_t>((bytes + word - 1) / word * word); }

std::byte* past(void* value, size_t bytes) { return static_cast<std::byte*>(value) + bytes; }

void construct(const Type& type, void* value);
void destroy(const Type& type, void* value);

struct HeapList {
  const Type* element = nullptr;
  size_t count = 0;
  std::vector<uint64_t> words;

  // Both readers of a list overwrite every item, so none is kept.
  void* refill(size_t items) {
    for (size_t i = 0; i < count; ++i) destroy(*element, past(words.data(), i * element->size));
    count = items;
    words.resize(count * element->size / word);
    for (size_t i = 0; i < count; ++i) construct(*element, past(words.data(), i * element->size));
    return words.data();
  }
};

void* refill_heap_list(void* list, size_t count) { return static_cast<HeapList*>(list)->refill(count); }

void construct(const Type& type, void* value) {
  if (type.form == Form::text) {
    new (value) std::string();
  } else if (type.resize == refill_heap_list) {
    new (value) HeapList{.element = type.element.get()};
  } else if (type.form == Form::record) {
    new (value) const Type*(&type);
    for (const Field& field : type.fields) construct(field.type, field.in(value));
  } else {
    std::memset(value, 0, type.size);
  }
}

void destroy(const Type& type, void* value) {
  if (type.form == Form::text) {
    std::destroy_at(static_cast<std::string*>(value));
  } else if (type.resize == refill_heap_list) {
    refill_heap_list(value, 0);
    std::destroy_at(static_cast<HeapList*>(value));
  }
  for (const Field& field : type.fields) destroy(field.type, field.in(value));
}

std::shared_ptr<void> make_stored(const Type& type) {
  auto* words = new uint64_t[type.size / word];
  construct(type, words);
  return {words, [&type](uint64_t* value) {
            destroy(type, value);
            delete[] value;
          }};
}

std::shared_ptr<void> copy_stored(const void* record) {
  const Type& type = **static_cast<const Type* const*>(record);
  std::shared_ptr<void> copy = make_stored(type);
  assign_value(type, copy.get(), record);
  return copy;
}

const Text& member(const Text& object, std::string_view key) {
  static const Text absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

const Text& item_of(const Text& list, size_t index) {
  return list.is_array() && index < list.size() ? list[index] : member(Text(), "");
}

int64_t integer_of(const Text& number) { return number.is_number_integer() ? number.get<int64_t>() : 0; }

std::string_view text_of(const Text& text) {
  return text.is_string() ? std::string_view(text.get_ref<const std::string&>()) : std::string_view();
}

int32_t steps_of(const Text& thousandths) {
  constexpr int64_t farthest = int64_t{2000} * max_world_tiles;
  const int64_t value = std::clamp(integer_of(thousandths), -farthest, farthest);
  return static_cast<int32_t>((value * steps_per_tile + (value < 0 ? -500 : 500)) / 1000);
}

// Unlike a person's JSON, a default need not be inside its field's range.
void set_default(const Type& type, const Text& given, void* value) {
  const std::string_view text = text_of(given);
  switch (type.form) {
    case Form::boolean:
      return store_integer(type, value, given == true ? 1 : 0);
    case Form::integer:
      return store_integer(type, value, integer_of(given));
    case Form::choice:
      return store_integer(type, value, std::ranges::find(type.choices, text) - type.choices.begin());
    case Form::id:
      std::from_chars(text.data(), text.data() + text.size(), *static_cast<uint64_t*>(value));
      return;
    case Form::position:
    case Form::offset:
      *static_cast<Point*>(value) = {steps_of(item_of(given, 0)), steps_of(item_of(given, 1))};
      return;
    case Form::text:
      *static_cast<std::string*>(value) = text;
      return;
    case Form::list: {
      const size_t count = std::min(given.is_array() ? given.size() : 0, type.capacity);
      void* items = type.resize(value, count);
      for (size_t i = 0; i < count; ++i) set_default(*type.element, given[i], past(items, i * type.element->size));
      return;
    }
    case Form::record:
      for (const Field& field : type.fields) set_default(field.type, member(given, field.name), field.in(value));
  }
}

}  // namespace

class StoredTypes::Builder {
 public:
  Builder(StoredTypes& owner, bool flat) : owner_(owner), flat_(flat) {}

  const Type* record(const Text& description) {
    Type& type = owner_.records_.emplace_back();
    return build(description, type, 0) && type.form == Form::record && give_blank(description, type) ? &type : nullptr;
  }

 private:
  std::string_view keep(const Text& name) { return owner_.names_.emplace_back(text_of(name)); }

  // Only for a type that will not move again.
  bool give_blank(const Text& description, Type& type) {
    blank_bytes_ += type.size;
    if (blank_bytes_ > most_blank_bytes) return false;
    void* blank = owner_.blanks_.emplace_back(make_stored(type)).get();
    type.blank = blank;
    for (size_t i = 0; i < type.fields.size(); ++i) {
      set_default(type.fields[i].type, member(member(description, "fields")[i], "default"), type.fields[i].in(blank));
    }
    return true;
  }

  bool build(const Text& description, Type& type, int depth) {
    static constexpr std::array<std::string_view, 9> forms = {"boolean", "integer", "choice", "id",    "position",
                                                              "offset",  "text",    "list",   "record"};
    const auto form = std::ranges::find(forms, text_of(member(description, "form")));
    if (form == forms.end() || depth > deepest_stored_type || ++types_ > most_stored_types) return false;
    type.form = static_cast<Form>(form - forms.begin());
    type.size = word;
    type.capacity = static_cast<size_t>(std::clamp<int64_t>(integer_of(member(description, "at_most")), 0, INT32_MAX));
    switch (type.form) {
      case Form::boolean:
        type.most = 1;
        return true;
      case Form::integer: {
        const Text& range = member(description, "range");
        type.is_signed = member(description, "signed") == true;
        type.unbounded = range.is_null();
        type.least = integer_of(item_of(range, 0));
        type.most = type.unbounded ? INT64_MAX : integer_of(item_of(range, 1));
        return type.least <= type.most;
      }
      case Form::choice:
        for (const Text& name : member(description, "choices")) type.choices.push_back(keep(name));
        type.most = std::max<int64_t>(static_cast<int64_t>(type.choices.size()) - 1, 0);
        return true;
      case Form::text:
        type.size = whole_words(sizeof(std::string));
        return !flat_;
      case Form::list:
        return build_list(member(description, "element"), type, depth);
      case Form::record:
        return build_fields(description, type, depth);
      default:
        return true;
    }
  }

  bool build_list(const Text& element, Type& type, int depth) {
    type.element = std::make_shared<Type>();
    if (!build(element, *type.element, depth + 1) || !give_blank(element, *type.element)) return false;
    if (!flat_) {
      type.size = whole_words(sizeof(HeapList));
      type.count = [](const void* list) { return static_cast<const HeapList*>(list)->count; };
      type.items = [](const void* list) -> const void* { return static_cast<const HeapList*>(list)->words.data(); };
      type.resize = refill_heap_list;
      return true;
    }
    const uint64_t size = word + uint64_t{type.element->size} * type.capacity;
    type.size = static_cast<uint32_t>(size);
    type.count = [](const void* list) { return static_cast<size_t>(*static_cast<const uint64_t*>(list)); };
    type.items = [](const void* list) -> const void* { return static_cast<const std::byte*>(list) + word; };
    type.resize = [](void* list, size_t count) -> void* {
      *static_cast<uint64_t*>(list) = count;
      return past(list, word);
    };
    return size <= largest_stored_value;
  }

  bool build_fields(const Text& description, Type& type, int depth) {
    const Text& fields = member(description, "fields");
    if (!fields.is_array()) return false;
    type.name = keep(member(description, "name"));
    type.copy = copy_stored;
    for (const Text& described : fields) {
      Field& field = type.fields.emplace_back();
      field.name = keep(member(described, "name"));
      field.offset = type.size;
      if (!build(member(described, "type"), field.type, depth + 1)) return false;
      type.size += field.type.size;
      if (type.size > largest_stored_value) return false;
    }
    return true;
  }

  StoredTypes& owner_;
  bool flat_;
  size_t types_ = 0;
  uint64_t blank_bytes_ = 0;
};

StoredTypes::StoredTypes() = default;

StoredTypes::~StoredTypes() = default;

Result<std::vector<std::vector<const Type*>>> StoredTypes::read(std::string_view text,
                                                                std::span<const Section> sections) {
  const Text whole = Text::parse(text, nullptr, false);
  version_ = static_cast<uint16_t>(integer_of(member(whole, "version")));
  std::vector<std::vector<const Type*>> found;
  for (const Section& section : sections) {
    const Text& given = member(whole, section.key);
    Builder builder(*this, section.flat);
    std::vector<const Type*>& types = found.emplace_back();
    for (size_t i = 0; i < (given.is_array() ? given.size() : 1); ++i) {
      types.push_back(builder.record(given.is_array() ? given[i] : given));
      if (types.back() == nullptr) return Error{"its description of " + std::string(section.key) + " cannot be read"};
    }
  }
  return found;
}

}  // namespace myriad
