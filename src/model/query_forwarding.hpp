#pragma once

#include <string>
#include <string_view>

namespace curto {

// Whether the query of a stored destination holds a signature, which an added parameter would break.
bool is_signed(std::string_view destination);

// Appends the stored `destination` with the visitor's raw query (without its "?") after its own and before its
// fragment. A visitor's pair is left out if the destination has its key, compared after percent-decoding. Bytes that
// cannot stand in a Location header are percent-encoded. Whether to forward at all is for the caller to decide.
// Allocates only to grow `out`, or for a destination with more than 64 pairs.
void append_location(std::string& out, std::string_view destination, std::string_view visitor_query);

}  // namespace curto
