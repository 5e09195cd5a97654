#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace curto {

// Appends a line as RFC 4180 has it. A field that a spreadsheet would run as a formula gets an apostrophe in front.
inline void append_csv_row(std::string& out, std::initializer_list<std::string_view> fields) {
  for (std::string_view separator; const std::string_view field : fields) {
    out += separator;
    separator = ",";
    // Some spreadsheets split at semicolons and tabs too.
    const bool quoted = field.find_first_of(",;\"\t\r\n") != std::string_view::npos;
    if (quoted) out += '"';
    if (field.substr(0, 1).find_first_of("=+-@\t\r") != std::string_view::npos) out += '\'';
    for (const char c : field) out.append(c == '"' ? 2 : 1, c);
    if (quoted) out += '"';
  }
  out += "\r\n";
}

}  // namespace curto
