// What state may be made of, besides integers, enumerations, points and structs of these.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace myriad {

// Names an entity or a service for as long as the world lasts. Never reused.
enum class Id : uint64_t { none = 0 };

// An id as a number.
constexpr uint64_t raw(Id id) { return static_cast<uint64_t>(id); }

// A list with its storage inside it, for state that is copied on every tick.
template <class T, size_t Capacity>
class Bounded {
 public:
  static_assert(Capacity <= 255);
  using value_type = T;

  static constexpr size_t capacity() { return Capacity; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == Capacity; }
  T* data() { return items_.data(); }
  const T* data() const { return items_.data(); }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& operator[](size_t index) { return items_[index]; }
  const T& operator[](size_t index) const { return items_[index]; }
  const T& front() const { return items_[0]; }
  const T& back() const { return items_[size_ - 1U]; }

  // False, and nothing changes, when it is full.
  bool push_back(const T& item) {
    if (full()) return false;
    items_[size_++] = item;
    return true;
  }
  void pop_front() {
    if (empty()) return;
    std::copy(items_.begin() + 1, items_.end(), items_.begin());
    --size_;
  }
  // Keeps the order of the rest.
  template <class Unwanted>
  void erase_if(Unwanted unwanted) {
    size_ = static_cast<uint8_t>(std::remove_if(data(), data() + size_, unwanted) - data());
  }
  void clear() { size_ = 0; }
  // New entries are default-constructed. It stops at the capacity.
  void resize(size_t count) {
    while (size_ < count && push_back(T{})) {
    }
    size_ = static_cast<uint8_t>(std::min<size_t>(count, size_));
  }

 private:
  std::array<T, Capacity> items_{};
  uint8_t size_ = 0;
};

// A field that only its entity's owner is told. Rules read it through `View::reveal`, which marks the entity as one
// that no client can predict on this tick.
template <class T>
class Secret {
 public:
  Secret() = default;
  Secret(T value) : value_(value) {}

 private:
  friend class View;
  T value_{};
};

}  // namespace myriad
