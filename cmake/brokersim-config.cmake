# Defines brokersim::core. Its libraries are static, so what they link must be found too.
include(CMakeFindDependencyMacro)
find_dependency(absl)
find_dependency(fmt)

# Debian 12's RE2 has no CMake files.
find_library(brokersim_RE2_LIBRARY re2)
if(NOT brokersim_RE2_LIBRARY)
  set(brokersim_FOUND FALSE)
  set(brokersim_NOT_FOUND_MESSAGE "brokersim needs RE2, which Debian has in libre2-dev")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/brokersim-targets.cmake)
