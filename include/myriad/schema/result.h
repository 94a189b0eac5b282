// Failure without exceptions, for the layers that also compile to WebAssembly.
#pragma once

#include <optional>
#include <string>
#include <utility>

namespace myriad {

// Why something failed, in words for a person.
struct Error {
  std::string message;
};

// A value or an `Error`. Test it before reading the value.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : error_(std::move(error.message)) {}

  explicit operator bool() const { return value_.has_value(); }
  // NOLINTBEGIN(bugprone-unchecked-optional-access): callers test the result first.
  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }
  T* operator->() { return &*value_; }
  const T* operator->() const { return &*value_; }
  // Empty if there is a value.
  const std::string& error() const { return error_; }

 private:
  std::optional<T> value_;
  std::string error_;
};

}  // namespace myriad
