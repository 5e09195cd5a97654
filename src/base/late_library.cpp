#include "base/late_library.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace curto {

void* find_late_function(const char* library, const char* name) {
  void* const handle = dlopen(library, RTLD_LAZY);
  void* const function = handle == nullptr ? nullptr : dlsym(handle, name);
  if (function == nullptr) throw std::runtime_error(std::string("Cannot load a library: ") + dlerror());
  return function;
}

}  // namespace curto
