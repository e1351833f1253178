#pragma once

#include <string_view>

/// The files of assets/, as assets.cmake embeds them.
namespace brokersim::html::assets {

extern const std::string_view markup;
extern const std::string_view style;
extern const std::string_view script;         ///< Chart.js, then ours
extern const std::string_view script_sha256;  ///< in hexadecimal

}  // namespace brokersim::html::assets
