#pragma once

#include <memory>

#include "transfer/import/record.hpp"
#include "transfer/import/text_input.hpp"

namespace curto::transfer {

// Whether a file that starts so is curto's own JSON Lines.
bool is_jsonl(std::string_view head);

// Gives its links. extras.hpp brings in the rest.
std::unique_ptr<Reader> read_jsonl(TextInput& text);

}  // namespace curto::transfer
