# Debian's CMake and pkg-config files for ns-3 name libraries that its package does not install.
find_library(ns3_core ns3-core REQUIRED)

add_executable(ns3_work_queue ns3_work_queue.cpp)
target_link_libraries(ns3_work_queue PRIVATE ${ns3_core})
# The headers of ns-3 3.37 do not compile as C++20.
set_target_properties(ns3_work_queue PROPERTIES CXX_STANDARD 17)

add_executable(simgrid_work_queue simgrid_work_queue.cpp)
target_link_libraries(simgrid_work_queue PRIVATE PkgConfig::simgrid)

add_executable(library_cycles library_cycles.cpp)
target_link_libraries(library_cycles PRIVATE brokersim::core)
