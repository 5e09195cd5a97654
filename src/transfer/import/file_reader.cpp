#include "transfer/import/file_reader.hpp"

#include "transfer/import/recognise.hpp"

namespace curto::transfer {

FileReader::FileReader(const ReadBytes& bytes, ReadOptions options)
    : options_(std::move(options)), status_(refuse_binary(bytes)), text_(bytes, options_.encoding) {
  if (!status_) return;
  if (Result<std::unique_ptr<Reader>> opened = open_reader(text_, options_)) {
    reader_ = std::move(*opened);
  } else {
    status_ = opened.error();
  }
}

Result<bool> FileReader::next(Record& record) {
  if (!status_) return status_.error();
  record = {};
  Result<bool> read = reader_->next(record);
  // To a reader, text that cannot be decoded looks like a file that is cut short.
  return text_.status() ? read : text_.status().error();
}

}  // namespace curto::transfer
