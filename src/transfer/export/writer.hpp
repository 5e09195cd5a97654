#pragma once

#include <map>
#include <memory>

#include "model/account.hpp"
#include "store/link_walk.hpp"
#include "transfer/export/export.hpp"

namespace curto::transfer {

// What every format is told.
struct ExportContext : ExportSources, ExportRequest {
  // Each has a handle, which is made up where it had none. The default one is first.
  std::vector<Workspace> workspaces;
  // As they were at the start.
  std::map<DomainId, Domain> all_domains;
  Time now;

  // Empty for the default one.
  [[nodiscard]] std::string domain_name(DomainId id) const { return id == kDefaultDomain ? "" : domains.name_of(id); }
};

// One format. It appends to `out`. A call that returns true has more to write, and is made again.
class ExportWriter {
 public:
  virtual ~ExportWriter() = default;

  virtual Status begin(std::string& out) = 0;
  // One workspace's pages come together, and none is empty.
  virtual Result<bool> write(const Workspace& workspace, std::span<const WholeLink> page, std::string& out) = 0;
  virtual Result<bool> end(std::string& out) = 0;
};

constexpr std::size_t kPieceBytes = std::size_t{128} * 1024;

// How these two formats begin. Without a byte-order mark, Excel does not read CSV as UTF-8.
constexpr std::string_view kCsvStart = "\uFEFFshort_url,domain,code,other_codes,";
constexpr std::string_view kNginxStart = "# curto's plain links.";

// Each borrows `context`.
std::unique_ptr<ExportWriter> make_jsonl_writer(const ExportContext& context);
std::unique_ptr<ExportWriter> make_csv_writer(const ExportContext& context);
std::unique_ptr<ExportWriter> make_nginx_writer(const ExportContext& context);

}  // namespace curto::transfer
