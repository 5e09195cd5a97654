#pragma once

namespace curto {

// Also for another workspace's link, whose existence is not told.
inline Error no_such_link() { return not_found("There is no link with that code."); }

}  // namespace curto
