# These link only with BROKERSIM_SANITIZE. Every build knows them, so that they are linted.
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE sim test_support -fsanitize=fuzzer)
endforeach()
