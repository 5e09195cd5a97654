#pragma once

#include <memory>
#include <string_view>

#include "transfer/import/record.hpp"
#include "transfer/import/text_input.hpp"

// A reader for each syntax. Each borrows `text` and `options`. `head` is the text's first lines.
namespace curto::transfer {

Result<std::unique_ptr<Reader>> read_csv(TextInput& text, std::string_view head, const ReadOptions& options);
// An array of links, in an API's envelope or not, or many of those one after another.
std::unique_ptr<Reader> read_json(TextInput& text, const ReadOptions& options);
// A dump by MySQL or SQLite. Nothing in it is executed.
std::unique_ptr<Reader> read_sql(TextInput& text, const ReadOptions& options);
std::unique_ptr<Reader> read_nginx_map(TextInput& text, const ReadOptions& options);
// Netlify's _redirects.
std::unique_ptr<Reader> read_redirect_rules(TextInput& text, const ReadOptions& options);

}  // namespace curto::transfer
