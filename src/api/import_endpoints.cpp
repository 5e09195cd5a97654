#include "api/import_endpoints.hpp"

#include <boost/json/serialize.hpp>
#include <set>

#include "api/json.hpp"
#include "api/stream.hpp"
#include "base/json_values.hpp"
#include "http/problem.hpp"
#include "transfer/spool.hpp"

namespace curto::api {
namespace {

using transfer::Importer;

// Each may hold 4 GB of disk. Operators' are not counted.
constexpr std::size_t kImportsOnANode = 4;

// What the imports of a node share.
struct Desk {
  Importer::Parts parts;
  std::filesystem::path spool_folder;
  WorkerPool& pool;
  std::stop_token stopping;
  std::mutex mutex;
  std::set<WorkspaceId> busy;

  Status enter(const Principal& principal) {
    if (principal.is_operator()) return {};
    const std::scoped_lock lock(mutex);
    if (busy.size() < kImportsOnANode && busy.insert(principal.workspace).second) return {};
    return Error{.kind = ErrorKind::rate_limited,
                 .message = "Another import is running. A workspace has one at a time, and a node four.",
                 .retry_after = std::chrono::seconds(5)};
  }

  void leave(const Principal& principal) {
    const std::scoped_lock lock(mutex);
    if (!principal.is_operator()) busy.erase(principal.workspace);
  }
};

// The answer is one JSON object, with each row on a line of its own, so that a client can read it as it comes.
std::string first_line(const transfer::ImportSummary& summary) {
  std::string line = json::serialize(json::object{{"kind", summary.kind}, {"total", summary.rows}});
  line.back() = ',';
  return line + "\"rows\":[\n";
}

std::string row_line(const transfer::RowReport& row) {
  return json::serialize(json::object{{"line", row.line},
                                      {"outcome", to_string(row.outcome)},
                                      {"old", text_or_null(row.old_name)},
                                      {"short_url", text_or_null(row.short_url)},
                                      {"long_url", text_or_null(row.destination)},
                                      {"note", text_or_null(row.note)}}) +
         '\n';
}

std::string last_line(const transfer::ImportSummary& summary, json::value problem) {
  const json::object rest{{"imported", summary.imported},
                          {"existing", summary.existing},
                          {"skipped", summary.skipped},
                          {"disabled", summary.disabled},
                          {"notes", json::array(summary.notes.begin(), summary.notes.end())},
                          {"problem", std::move(problem)}};
  return "]," + json::serialize(rest).substr(1) + '\n';
}

// One call, from its upload to the last line of its answer. Only one thread works on it at a time, and it ends when
// its client goes.
class Job : public std::enable_shared_from_this<Job> {
 public:
  Job(std::shared_ptr<Desk> desk, const Call& call, Reply reply, transfer::ImportOptions options)
      : desk_(std::move(desk)),
        principal_(call.principal),
        upload_(call.upload),
        reply_(std::move(reply)),
        spool_(options.spool_folder),
        importer_(desk_->parts, principal_, std::bind_front(&transfer::Spool::read, &spool_), std::move(options)) {}
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() { leave(); }

  void receive() {
    upload_.call->read_piece(transfer::kMaxImportBytes, [self = shared_from_this()](std::string piece) {
      self->on_pool([self, piece = std::move(piece)] { piece.empty() ? self->survey() : self->keep(piece); });
    });
  }

 private:
  void on_pool(std::function<void()> task) {
    if (!desk_->pool.submit(std::move(task))) fail(unavailable("The API is too busy. Try again shortly."));
  }

  void keep(std::string_view piece) {
    // A chunked body has announced no size.
    const bool fits = spool_.size() + piece.size() <= transfer::kMaxImportBytes;
    const Status kept = fits ? spool_.append(piece) : transfer::import_too_large();
    kept ? receive() : fail(kept.error());
  }

  void survey() {
    const Status allowed = upload_.check_again();
    const Result<bool> more = allowed ? importer_.survey() : allowed.error();
    if (!more) return fail(more.error());
    if (*more) return on_pool([self = shared_from_this()] { self->survey(); });
    http::Response response = http::make_response(200, "application/json", {});
    // Or nginx would hold back the progress.
    response.add_header("X-Accel-Buffering", "no");
    stream_from(response, desk_->pool, [self = shared_from_this()] { return self->next_lines(); });
    reply_(std::move(response));
  }

  std::string next_lines() {
    if (has_left_) return {};
    const transfer::ImportSummary& summary = importer_.summary();
    const bool is_first = summary.done() == 0;
    std::string text = is_first ? first_line(summary) : "";
    const Status allowed = upload_.check_again();
    const Result<std::vector<transfer::RowReport>> rows = allowed ? importer_.step() : allowed.error();
    if (!rows || rows->empty()) {
      leave();
      return text + last_line(summary, rows ? json::value() : http::problem_json(rows.error()));
    }
    for (const transfer::RowReport& row : *rows)
      text.append(is_first && &row == rows->data() ? "" : ",") += row_line(row);
    return text;
  }

  void fail(const Error& error) {
    leave();
    reply_(error);
  }

  // Before its client hears of the end, so that the next import finds room.
  void leave() {
    if (!std::exchange(has_left_, true)) desk_->leave(principal_);
  }

  std::shared_ptr<Desk> desk_;
  Principal principal_;
  Upload upload_;
  Reply reply_;
  transfer::Spool spool_;
  Importer importer_;
  bool has_left_ = false;
};

Status start_import(const std::shared_ptr<Desk>& desk, const Call& call, const Reply& reply) {
  const http::Query& query = call.query;
  const Result<bool> dry_run = query.flag("dry_run", false);
  const Result<bool> no_passwords = dry_run ? query.flag("no_passwords", false) : dry_run;
  if (!no_passwords) return no_passwords.error();
  Result<transfer::ReadOptions> options =
      transfer::parse_read_options(query.text("encoding"), query.text("dates"), query.text("site"), *no_passwords);
  if (!options) return options.error();
  if (call.request.header("content-type").starts_with("multipart/")) {
    return invalid("file", "The body must be the file itself, not a form. With curl, use -T FILE -X POST.");
  }
  if (Status entered = desk->enter(call.principal); !entered) return entered;
  const auto go_on = [stopping = desk->stopping, check_again = call.upload.check_again] {
    return stopping.stop_requested() ? unavailable("The server is stopping.") : check_again();
  };
  // It may be let go on an event loop, and freeing a large file takes long.
  const auto free_on_pool = [&pool = desk->pool](Job* job) {
    std::ignore = pool.submit([owned = std::shared_ptr<Job>(job)] {});
  };
  const std::shared_ptr<Job> job(
      new Job(desk, call, reply,
              {.read = std::move(*options), .spool_folder = desk->spool_folder, .dry_run = *dry_run, .go_on = go_on}),
      free_on_pool);
  job->receive();
  return {};
}

}  // namespace

void add_import_endpoints(Endpoints& endpoints, const Importer::Parts& parts, std::filesystem::path spool_folder,
                          WorkerPool& pool, std::stop_token stopping) {
  LateHandler start = [desk = std::make_shared<Desk>(parts, std::move(spool_folder), pool, std::move(stopping))](
                          const Call& call, const Reply& reply) {
    if (const Status started = start_import(desk, call, reply); !started) reply(started.error());
  };
  endpoints.push_back({.method = http::Method::post,
                       .path = "/v1/import",
                       .role = Role::editor,
                       .query = {"dry_run", "encoding", "dates", "site", "no_passwords"},
                       .handler = std::move(start),
                       .reads_own_body = true});
}

}  // namespace curto::api
