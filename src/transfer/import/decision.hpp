#pragma once

#include "store/database.hpp"
#include "transfer/import/entry.hpp"

namespace curto::transfer {

// Whether an imported link gets one of its codes.
struct Decision {
  Outcome outcome = Outcome::imported;
  std::string note;

  void add_note(std::string_view sentence) { note.append(note.empty() ? "" : " ").append(sentence); }
};

// For a code that a link of the same workspace has.
Decision decide_on_own_code(const LinkName& name, bool is_same_link);

// For a code that something in the store may be in the way of. `routes` are those of its lookup key.
Decision decide_on_code(Connection& connection, const Link& link, const LinkCode& code, std::string_view routes,
                        bool by_operator, Time now);

}  // namespace curto::transfer
