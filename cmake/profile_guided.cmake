# Makes the program much faster, with results unchanged. The code that every message passes through
# is compiled once more, as one unit, guided by a profile of a few scenarios. Linked ahead of the layers, it
# takes the place of their objects.
file(GLOB hot_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     models/message/*.cpp models/broker/*.cpp models/service/*.cpp models/workload/*.cpp models/clients/*.cpp
     analysis/analysis.cpp analysis/fingerprint.cpp sim/engine/simulation.cpp)
list(TRANSFORM hot_sources REPLACE "(.+)" "#include \"\\1\"\n")
string(JOIN "" hot_includes ${hot_sources})
set(hot_path ${PROJECT_BINARY_DIR}/hot_path.cpp)
file(CONFIGURE OUTPUT ${hot_path} CONTENT "${hot_includes}")

# GCC finds a profile, and the local functions in it, by these names, so both builds get the same.
function(add_hot_path name)
  add_library(${name} OBJECT ${hot_path})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${name} PRIVATE -dumpdir ${PROJECT_BINARY_DIR}/ -dumpbase hot_path ${ARGN})
  target_link_libraries(${name} PRIVATE sim)
  set_target_properties(${name} PROPERTIES CXX_COMPILER_LAUNCHER "")
endfunction()
set(profile ${PROJECT_BINARY_DIR}/hot_path.gcda)

add_hot_path(hot_path_counted -fprofile-generate)
add_executable(brokersim_probe sim/cli/main.cpp)
target_include_directories(brokersim_probe PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(brokersim_probe PRIVATE hot_path_counted sim -fprofile-generate)

set(train brokersim_probe run --set expect=[])
add_custom_command(
  OUTPUT ${profile}
  DEPENDS brokersim_probe
  COMMENT "Profiling the hot path"
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/scenarios
  COMMAND ${CMAKE_COMMAND} -E rm -f ${profile}
  COMMAND ${train} work-queue.yaml --set messages=400000 > /dev/null
  COMMAND ${train} sequential-convoy.yaml --set duration=30m > /dev/null
  COMMAND ${train} topic-chain.yaml --set warmup=0 --set duration=1s > /dev/null
  COMMAND ${train} topic-chain.yaml --set warmup=0 --set duration=1s --set consumers={} > /dev/null)

# The work on one message is spread over a hundred small functions, more than GCC's usual limits let it inline.
# After so much inlining its counts are too rough to say what is cold, and it sees faults in Abseil that are none.
set(inlining inline-unit-growth=200 inline-min-speedup=1 max-inline-insns-auto=400 max-inline-insns-single=1000
             large-function-growth=1000 large-function-insns=20000 large-stack-frame=4000)
list(TRANSFORM inlining PREPEND --param=)
add_hot_path(hot_path -fprofile-use -fprofile-partial-training ${inlining} -fno-reorder-blocks-and-partition
             -Wno-array-bounds)
target_sources(hot_path PRIVATE ${profile})
target_link_libraries(brokersim PRIVATE hot_path)
