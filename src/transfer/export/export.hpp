#pragma once

#include <functional>
#include <optional>
#include <string>

#include "accounts/domains/domain_directory.hpp"
#include "analytics/statistics.hpp"
#include "model/principal.hpp"

namespace curto::transfer {

enum class ExportFormat : std::uint8_t { jsonl, csv, nginx };

// Empty means jsonl. The error names the field `format`.
Result<ExportFormat> parse_export_format(std::string_view text);

// Whether a file with these first bytes is an export, in any format.
bool is_export(std::string_view head);

// What an export reads. All of it must outlive the export.
struct ExportSources {
  Database& database;
  DomainDirectory& domains;
  const PublicUrl& url;
  const Clock& clock;
  // Null to leave clicks out.
  Statistics* statistics = nullptr;
};

struct ExportRequest {
  ExportFormat format = ExportFormat::jsonl;
  // Nothing for the whole install.
  std::optional<WorkspaceId> workspace;
  // Of whoever asks. Password hashes are for owners.
  Role role = Role::viewer;
};

// Each call gives the next piece, of some hundred kilobytes, and an empty one at the end. Calls block, and leave no
// transaction open.
std::function<Result<std::string>()> start_export(const ExportSources& sources, const ExportRequest& request);

}  // namespace curto::transfer
