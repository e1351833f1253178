cmake_minimum_required(VERSION 3.25)
project(brokersim VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(BROKERSIM_CLI "Build the program, which needs SimGrid, and not only the library" ${PROJECT_IS_TOP_LEVEL})
option(BROKERSIM_TESTS "Build the tests, which need GoogleTest" ON)
option(BROKERSIM_PROFILE_GUIDED "Optimise the program by a profile, with GCC" ON)
option(BROKERSIM_BENCH "Build the benchmark's baselines, which need ns-3" OFF)
option(BROKERSIM_SANITIZE "Check memory use and undefined behaviour, with Clang" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# Without contraction, every compiler and processor rounds alike, so fingerprints agree.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC 12's optimiser sees these faults in sound uses of std::string and std::optional.
  add_compile_options(-Wno-restrict -Wno-error=maybe-uninitialized)
else()
  # Clang finds a deprecated call inside the std::stable_sort of GCC 12's library. GCC reports ours.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(BROKERSIM_SANITIZE)
  include(cmake/sanitize.cmake)
endif()

# A layer is a library that can include only the folders it SEES: they are linked into a folder of its own,
# which is its whole include path. The targets that other projects meet begin with brokersim_.
function(add_layer target)
  cmake_parse_arguments(layer "" "" "FOLDERS;SEES" ${ARGN})
  string(REPLACE brokersim_ "" name ${target})
  set(view ${PROJECT_BINARY_DIR}/layers/${name})
  foreach(folder IN LISTS layer_FOLDERS layer_SEES)
    cmake_path(GET folder PARENT_PATH parent)
    file(MAKE_DIRECTORY ${view}/${parent})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${view}/${folder} SYMBOLIC)
  endforeach()
  list(TRANSFORM layer_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${target} STATIC ${sources})
  add_library(brokersim::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(${target} PRIVATE ${view})
endfunction()

find_package(absl REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)
find_package(pegtl REQUIRED)

add_layer(brokersim_history FOLDERS models/base models/message models/history)
target_link_libraries(brokersim_history PUBLIC absl::strings fmt::fmt)

add_layer(brokersim_models FOLDERS models/sql models/broker models/service models/workload models/clients
                           SEES models/base models/message models/history)
target_link_libraries(brokersim_models
  PUBLIC brokersim::history absl::btree absl::flat_hash_map absl::node_hash_map $<BUILD_INTERFACE:Boost::headers>
  PRIVATE $<BUILD_INTERFACE:taocpp::pegtl> re2)

add_layer(brokersim_core FOLDERS models/library SEES models/base models/message models/history models/sql models/broker)
target_link_libraries(brokersim_core PRIVATE brokersim::models)
target_include_directories(brokersim_core INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/models/library;${PROJECT_BINARY_DIR}/layers/core>")
target_compile_features(brokersim_core INTERFACE cxx_std_20)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install_library.cmake)
endif()
if(NOT BROKERSIM_CLI)
  return()
endif()

find_package(Boost 1.74 REQUIRED COMPONENTS program_options)
find_package(Eigen3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(simgrid REQUIRED IMPORTED_TARGET simgrid)

add_layer(analysis FOLDERS analysis SEES models/base models/message models/history)
target_link_libraries(analysis PUBLIC brokersim::history absl::flat_hash_map absl::node_hash_map Boost::headers nlohmann_json::nlohmann_json
                               PRIVATE Eigen3::Eigen xxhash)
include(analysis/html/assets.cmake)

add_layer(sim FOLDERS sim SEES models analysis)
target_link_libraries(sim PUBLIC brokersim::models analysis PRIVATE Boost::program_options PkgConfig::simgrid taocpp::pegtl re2
                                  yaml-cpp csv ZLIB::ZLIB)
target_compile_definitions(sim PRIVATE BROKERSIM_VERSION="${PROJECT_VERSION}")

add_executable(brokersim sim/cli/main.cpp)
target_include_directories(brokersim PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(brokersim PRIVATE sim)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install_program.cmake)
  include(cmake/package.cmake)
endif()
if(BROKERSIM_PROFILE_GUIDED AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_BUILD_TYPE STREQUAL Release)
  include(cmake/profile_guided.cmake)
endif()

if(BROKERSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(BROKERSIM_BENCH)
  add_subdirectory(tests/bench)
endif()
