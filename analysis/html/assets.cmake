# Embeds the report's markup, style and script, and the installed Chart.js, in the analysis library.
find_file(BROKERSIM_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
          DOC "chart.min.js of Chart.js 3, as in Debian's libjs-chart.js")
find_path(BROKERSIM_MUSTACHE kainjow/mustache.hpp REQUIRED)

block()
  set(assets ${CMAKE_CURRENT_LIST_DIR}/assets)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
               ${assets}/page.html ${assets}/page.css ${assets}/page.js ${BROKERSIM_CHART_JS})
  file(READ ${assets}/page.html markup)
  file(READ ${assets}/page.css style)
  file(READ ${assets}/page.js own_script)
  file(READ ${BROKERSIM_CHART_JS} chart_js)
  set(script "${chart_js}\n${own_script}")
  string(SHA256 script_sha256 "${script}")
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/html_assets.cpp @ONLY CONTENT [[
#include "analysis/html/assets.hpp"
namespace brokersim::html::assets {
using namespace std::string_view_literals;
const std::string_view markup = R"embedded(@markup@)embedded"sv;
const std::string_view style = R"embedded(@style@)embedded"sv;
const std::string_view script = R"embedded(@script@)embedded"sv;
const std::string_view script_sha256 = "@script_sha256@";
}
]])
endblock()

target_sources(analysis PRIVATE ${PROJECT_BINARY_DIR}/html_assets.cpp)
target_include_directories(analysis SYSTEM PRIVATE ${BROKERSIM_MUSTACHE})
