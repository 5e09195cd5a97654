#pragma once

#include <string>
#include <variant>
#include <vector>

#include "analytics/history/period_clicks.hpp"
#include "model/domain.hpp"
#include "model/link.hpp"

// The lines of curto's own export, written and read. docs/backup.md describes them. Nothing in them is a number of the
// store's own, so the same links give the same bytes from any install.
namespace curto::transfer::jsonl {

// It rises only for a change that an earlier curto would misread.
constexpr std::int64_t kVersion = 1;

struct Opening {
  std::int64_t version = kVersion;
};

// Without it, a file is cut short.
struct Closing {};

struct WorkspaceLine {
  std::string handle;
  std::string name;
};

// In these two, `workspace` is a handle, and empty for the default workspace or the only one.
struct DomainLine {
  std::string workspace;
  Domain domain;
};

struct Code {
  // Empty for the default one.
  std::string domain;
  std::string code;
  bool is_alias = true;
};

struct LinkLine {
  std::string workspace;
  // The first is the one that it shows.
  std::vector<Code> codes;
  // Without its ID, workspace, creator and name.
  Link link;
  // Also where the hash is withheld.
  bool has_password = false;
};

// All that is left of a link of an erased workspace.
struct ErasedLine {
  Code code;
};

// PeriodClicks are of the last link before them.
using Line = std::variant<Opening, WorkspaceLine, DomainLine, LinkLine, PeriodClicks, ErasedLine, Closing>;

void append_line(std::string& out, const Opening& line);
void append_line(std::string& out, const WorkspaceLine& line);
void append_line(std::string& out, const DomainLine& line);
void append_line(std::string& out, const LinkLine& line);
void append_line(std::string& out, const PeriodClicks& line);
void append_line(std::string& out, const ErasedLine& line);
void append_line(std::string& out, const Closing& line);

// Checks its shape, and not the rules of links. An error names the field at fault. A field that this version does not
// know is one, since it might be what guards the link.
Result<Line> parse_line(std::string_view text);

}  // namespace curto::transfer::jsonl
