#pragma once

#include <memory>

#include "transfer/import/record.hpp"
#include "transfer/import/text_input.hpp"

namespace curto::transfer {

// One pass over a file of any kind: from its bytes to its records.
class FileReader {
 public:
  FileReader(const ReadBytes& bytes, ReadOptions options);

  // Empties `record` and fills it. False at the end, and an error is a fault of the whole file.
  Result<bool> next(Record& record);

  // Once next() has succeeded.
  [[nodiscard]] const Reader& reader() const { return *reader_; }

 private:
  ReadOptions options_;
  Status status_;
  TextInput text_;
  std::unique_ptr<Reader> reader_;
};

}  // namespace curto::transfer
