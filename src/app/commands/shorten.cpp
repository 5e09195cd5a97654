#include "app/commands/shorten.hpp"

#include "app/commands/workbench.hpp"

namespace curto::commands {
namespace {

Result<ExitStatus> shorten(const Settings& settings, const Arguments& arguments) {
  const Result<std::unique_ptr<Workbench>> opened = Workbench::open(settings);
  if (!opened) return opened.error();
  Workbench& bench = **opened;
  const Result<Principal> principal = bench.accounts.keys.operator_in(kDefaultWorkspace);
  if (!principal) return principal.error();

  const Result<CreatedLink> created = bench.writes.creator.create_and_wait(
      *principal, {.input = {.destination = arguments["URL"], .alias = arguments.find("--alias")}});
  return created ? print(bench.url.short_url(created->link.name.code)) : created.error();
}

}  // namespace

void add_shorten(Commands& commands) {
  commands.push_back(
      {"shorten",
       "Make a link and print its short URL.",
       {{"URL", "The destination.", Takes::required_value}, {"--alias", "The code, instead of a generated one."}},
       shorten});
}

}  // namespace curto::commands
