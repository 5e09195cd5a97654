#pragma once

#include <string>
#include <string_view>

namespace curto {

// The title of an HTML page, which may be cut short, as one line that is fit to be a link's title. It is empty where
// the page has none, or where its bytes are not in the charset that it declares (by default UTF-8).
std::string read_page_title(std::string_view page, std::string_view content_type);

}  // namespace curto
