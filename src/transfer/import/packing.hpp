#pragma once

#include <span>
#include <type_traits>

#include "transfer/import/record.hpp"

// A record as bytes, which only the process that packed them reads.
namespace curto::transfer {

// These stop compiling when a type gains a field, so none can be forgotten.
void for_fields(Variant& value, auto& visit) {
  auto& [number, destination, weight] = value;
  visit(number, destination, weight);
}

void for_fields(Rule& value, auto& visit) {
  auto& [devices, languages, countries, query, variants] = value;
  visit(devices, languages, countries, query, variants);
}

void for_fields(Takedown& value, auto& visit) {
  auto& [source, reason, at, was_disabled, sweep] = value;
  visit(source, reason, at, was_disabled, sweep);
}

void for_fields(Warning& value, auto& visit) {
  auto& [source, threat, detail, expires_at] = value;
  visit(source, threat, detail, expires_at);
}

void for_fields(LinkName& value, auto& visit) {
  auto& [domain, code] = value;
  visit(domain, code);
}

void for_fields(LinkSettings& value, auto& visit) {
  auto& [destination, title, tags, starts_at, expires_at, type, forward_query, forward_path, max_clicks, hash, rules] =
      value;
  visit(destination, title, tags, starts_at, expires_at, type, forward_query, forward_path, max_clicks, hash, rules);
}

void for_fields(Link& value, auto& visit) {
  auto& [id, workspace, key, user, name, is_alias, is_renamed, settings, status, takedown, warning, created_at,
         updated_at, deleted_at, imported, spent] = value;
  visit(id, workspace, key, user, name, is_alias, is_renamed, settings, status, takedown, warning, created_at,
        updated_at, deleted_at, imported, spent);
}

void for_fields(RecordCode& value, auto& visit) {
  auto& [code, is_alias, domain] = value;
  visit(code, is_alias, domain);
}

void for_fields(Record& value, auto& visit) {
  auto& [line, label, problem, notes, workspace, domain, codes, created_at, password, lost_protection, is_erased,
         link] = value;
  visit(line, label, problem, notes, workspace, domain, codes, created_at, password, lost_protection, is_erased, link);
}

// Goes down to plain values and text, which `Coder` writes or reads.
template <typename Coder>
class FieldWalk {
 public:
  void operator()(auto&... values) { (walk(values), ...); }

 private:
  FieldWalk() = default;
  friend Coder;

  Coder& coder() { return static_cast<Coder&>(*this); }

  template <typename T>
  void walk(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      coder().bytes({reinterpret_cast<char*>(&value), sizeof value});
    } else {
      for_fields(value, *this);
    }
  }

  void walk(std::string& text) {
    walk_size(text);
    if (!text.empty()) coder().bytes(text);
  }

  template <typename T>
  void walk(std::vector<T>& items) {
    walk_size(items);
    for (T& item : items) walk(item);
  }

  template <typename T>
  void walk(std::optional<T>& maybe) {
    bool is_there = maybe.has_value();
    walk(is_there);
    if (is_there) walk(maybe ? *maybe : maybe.emplace());
  }

  void walk_size(auto& items) {
    auto size = static_cast<std::uint32_t>(items.size());
    walk(size);
    if (size != items.size()) items.resize(size);
  }
};

// Appends what it is called with.
class Packer : public FieldWalk<Packer> {
 public:
  explicit Packer(std::string& out) : out_(out) {}
  void bytes(std::span<char> value) { out_.append(value.data(), value.size()); }

 private:
  std::string& out_;
};

// Fills what it is called with, which must be empty, and moves `in` on.
class Unpacker : public FieldWalk<Unpacker> {
 public:
  explicit Unpacker(std::string_view& in) : in_(in) {}
  void bytes(std::span<char> value) { in_.remove_prefix(in_.copy(value.data(), value.size())); }

 private:
  std::string_view& in_;
};

}  // namespace curto::transfer
