#pragma once

#include <memory>

#include "transfer/import/read_options.hpp"
#include "transfer/import/record.hpp"
#include "transfer/import/text_input.hpp"

namespace curto::transfer {

// Says what to do with a workbook, an archive or a database.
Status refuse_binary(const ReadBytes& bytes);

// Recognises a file's kind from how it starts, never from its name, and gives its reader. The reader borrows `text`
// and `options`. Where it ends, look at the status of `text`.
Result<std::unique_ptr<Reader>> open_reader(TextInput& text, const ReadOptions& options);

// Passes over comments, and the head of an answer that `curl -i` saved, if JSON follows them.
void skip_to_json(TextInput& text);

}  // namespace curto::transfer
