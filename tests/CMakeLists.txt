find_package(GTest REQUIRED)

# Test code is most of what a build compiles and little of what it runs.
add_compile_options(-O0)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC BROKERSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               BROKERSIM_PROGRAM="$<TARGET_FILE:brokersim>")

add_subdirectory(fuzz)

# One program for each layer, which ctest runs in a few shards side by side.
set(shards 4)
set(timeout 600)
if(BROKERSIM_SANITIZE)
  set(timeout 6000)
endif()
foreach(layer models analysis sim)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*_test.cpp)
  add_executable(${layer}_tests ${sources})
  target_link_libraries(${layer}_tests PRIVATE brokersim::${layer} test_support GTest::gmock_main)
  target_precompile_headers(${layer}_tests PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
  foreach(shard RANGE 1 ${shards})
    math(EXPR index "${shard} - 1")
    add_test(NAME ${layer}-${shard} COMMAND ${layer}_tests --gtest_brief=1)
    set_tests_properties(${layer}-${shard} PROPERTIES
                         ENVIRONMENT "GTEST_TOTAL_SHARDS=${shards};GTEST_SHARD_INDEX=${index}" TIMEOUT ${timeout})
  endforeach()
endforeach()
target_link_libraries(sim_tests PRIVATE ZLIB::ZLIB)
add_dependencies(sim_tests brokersim)

# These see only what a user of the library sees.
add_executable(library_tests library/example_test.cpp library/rules_test.cpp library/service_bus_test.cpp)
target_link_libraries(library_tests PRIVATE brokersim::core GTest::gtest_main)
add_test(NAME library COMMAND library_tests --gtest_brief=1)

# The reference broker is the exception: it runs for long enough to be worth optimising.
file(GLOB reference_sources CONFIGURE_DEPENDS models/reference/*.cpp)
list(FILTER reference_sources EXCLUDE REGEX "_test\\.cpp$")
add_library(reference_broker STATIC ${reference_sources})
target_compile_options(reference_broker PRIVATE -O1)
target_include_directories(reference_broker PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(reference_broker PRIVATE brokersim::models)
target_link_libraries(models_tests PRIVATE reference_broker)

# Debian's Python modules are for its own interpreter, which need not be the first on the PATH.
find_program(BROKERSIM_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(script sim/scenario/schema sim/cli/terminal sim/cli/html sim/cli/manual sim/cli/interruption soak/soak)
  cmake_path(GET script FILENAME name)
  add_test(NAME ${name} COMMAND ${BROKERSIM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT BROKERSIM=$<TARGET_FILE:brokersim>)
endforeach()

add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/install_test.sh ${PROJECT_BINARY_DIR})
set_tests_properties(install PROPERTIES ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
