#pragma once

#include <memory>
#include <string>
#include <vector>

#include "links/code_allocator.hpp"
#include "model/link.hpp"
#include "model/workspace_policy.hpp"
#include "store/link_walk.hpp"
#include "transfer/import/report.hpp"

namespace curto::transfer {

// In the place of a destination that is refused. No such host can exist.
constexpr std::string_view kNowhere = "https://refused.invalid/";

// A record that has been checked, on its way to the store.
struct Entry {
  RowReport report;
  // Until it has been skipped, or found to be there already.
  bool is_wanted = true;
  // Then its link has only a name.
  bool is_erased = false;
  // It is deleted, taken down, expired or switched off. Its code may be in print, and must not go to another link.
  bool is_tombstone = false;
  Link link;
  // Its ID, where that was taken ahead of its batch.
  std::optional<CodeAllocator::Allocation> allocation;
  std::vector<LinkCode> further_codes;
  // What names a row that has no code.
  std::string row_hash;
  // In clear, until it is sure to be needed.
  std::string password;
  std::shared_ptr<const WorkspacePolicy> policy;

  void add_note(std::string_view sentence) { report.note.append(report.note.empty() ? "" : " ").append(sentence); }
  void skip(std::string why) {
    is_wanted = false;
    report.outcome = Outcome::skipped;
    report.note = std::move(why);
  }
  // A tombstone stays, with nowhere to lead: otherwise to bring it back would be a way round the refusal.
  void refuse_destination(const std::string& why) {
    if (!is_tombstone) return skip(why);
    link.settings.destination = kNowhere;
    link.settings.rules.clear();
    link.warning.reset();
    if (report.destination == kNowhere) return;
    add_note(why);
    add_note("It does not redirect, so it keeps its code and loses its destination.");
  }
};

}  // namespace curto::transfer
