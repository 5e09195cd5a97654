#pragma once

#include <string_view>

namespace curto {

// For one word that a person chose. Errs towards allowing: "Scunthorpe", "classic" and "A55" pass.
bool is_offensive_word(std::string_view word);

// Whether such a word stands anywhere in a Base62 code, in any case and with digits read as letters. Errs towards
// refusing, since skipping a code costs nothing.
bool spells_offensive_word(std::string_view generated_code);

}  // namespace curto
