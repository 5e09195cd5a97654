#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/domain.hpp"
#include "store/database.hpp"

namespace curto::domain_store {

// How far a node has read. Versions of two histories of the database cannot be compared.
struct Position {
  std::int64_t history = 0;
  std::int64_t version = 0;

  bool operator==(const Position&) const = default;
};

Position head(Connection& connection);
// The domains that have changed since `version`, removed ones too. The default domain has version 1 at first.
std::vector<Domain> changed_since(Connection& connection, std::int64_t version);

// Must come first in a transaction that changes a domain or a claim. It keeps versions in the order of the commits.
void lock(Connection& connection);

// In any state. The default domain's name is empty.
std::optional<Domain> find(Connection& connection, std::string_view name);
// The workspace's own and the shared ones whose names come after `after`, by name.
std::vector<Domain> list(Connection& connection, WorkspaceId workspace, std::string_view after, std::size_t limit);
// Its domains and its claims.
std::int64_t count(Connection& connection, WorkspaceId workspace);
// Writes the row of `domain.name`. A new name gets the next ID.
void save(Connection& connection, const Domain& domain);

std::optional<DomainClaim> find_claim(Connection& connection, WorkspaceId workspace, std::string_view name);
std::vector<DomainClaim> list_claims(Connection& connection, WorkspaceId workspace, std::string_view after,
                                     std::size_t limit);
// The one that has waited longest for its check.
std::optional<DomainClaim> next_due_claim(Connection& connection, Time now);
void save_claim(Connection& connection, const DomainClaim& claim, Time next_check);
void delete_claim(Connection& connection, WorkspaceId workspace, std::string_view name);

// The token with which the workspace proves its names. It is made on first use.
std::string ensure_token(Connection& connection, WorkspaceId workspace);

// An erased workspace that still has a domain, a claim or a token.
std::optional<WorkspaceId> find_erased(Connection& connection);
// As many of its domains as a short transaction can remove.
std::vector<Domain> held_by(Connection& connection, WorkspaceId workspace);
void delete_claims_and_token(Connection& connection, WorkspaceId workspace);

}  // namespace curto::domain_store
