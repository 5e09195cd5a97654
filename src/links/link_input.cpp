#include "links/link_input.hpp"

namespace curto {

void LinkInput::apply_to(LinkSettings& settings) const {
  if (destination) settings.destination = *destination;
  if (title) settings.title = *title;
  if (tags) settings.tags = *tags;
  if (starts_at) settings.starts_at = *starts_at;
  if (expires_at) settings.expires_at = *expires_at;
  if (redirect_type) settings.redirect_type = static_cast<int>(*redirect_type);
  if (forward_query) settings.forward_query = *forward_query;
  if (forward_path) settings.forward_path = *forward_path;
  if (max_clicks) settings.max_clicks = *max_clicks;
  if (password) settings.password_hash = password->value_or("");
  if (rules) {
    const Rules earlier = std::exchange(settings.rules, *rules);
    number_variants(settings.rules, earlier);
  }
}

}  // namespace curto
