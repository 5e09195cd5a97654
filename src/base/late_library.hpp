#pragma once

#include <atomic>

namespace curto {

// Loads the library if need be. Throws if it or the function is missing.
void* find_late_function(const char* library, const char* name);

// Stands for a function of a library that is loaded only when one is first called. libcurl, libpq and librdkafka bring
// two dozen others with them, which would be a sixth of the memory of a node that never calls them.
template <typename Function>
class LateFunction {
 public:
  constexpr LateFunction(const char* library, const char* name) noexcept : library_(library), name_(name) {}

  // This is what makes it callable, with the function's own parameters.
  operator Function*() const {
    if (address_ == nullptr) address_ = reinterpret_cast<Function*>(find_late_function(library_, name_));
    return address_;
  }

 private:
  const char* library_;
  const char* name_;
  mutable std::atomic<Function*> address_{nullptr};
};

// A deleter for std::unique_ptr, which loads nothing until there is something to free.
template <const auto& kFree>
struct FreeWith {
  void operator()(auto* object) const { kFree(object); }
};

}  // namespace curto

// Inside namespace curto, it hides the library's declaration of `name`, so that calls are written as usual.
#define CURTO_LATE(library, name) inline constinit const LateFunction<decltype(::name)> name(library, #name)
