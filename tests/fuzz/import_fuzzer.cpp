// A file of any kind, through its recognition and its reader.
#include "base/text.hpp"
#include "fuzzer.hpp"
#include "transfer/import/file_reader.hpp"

void curto::fuzz(std::string_view input) {
  transfer::FileReader file(transfer::bytes_of(input), {.site = "https://old.example.org"});
  transfer::Record record;
  for (std::size_t records = 0;; ++records) {
    const Result<bool> more = file.next(record);
    if (!more) return require(is_utf8(more.error().message), "a fault is told in text");
    if (!*more) break;
    require(records < input.size() && record.line >= 1, "a record has its place in the file");
    const LinkSettings& settings = record.link.settings;
    for (const std::string& text : {record.label, record.problem, record.domain, settings.destination, settings.title})
      require(is_utf8(text), "a record's fields are text");
    require(std::ranges::all_of(settings.tags, is_utf8) && std::ranges::all_of(record.notes, is_utf8),
            "so are its lists");
  }
  require(std::ranges::all_of(file.reader().notes(), is_utf8), "the notes on a file are text");
  std::ignore = file.reader().date_order();
}
