# One Clang build serves both the sanitized tests and the fuzzers.
add_compile_options(-O1 -gline-tables-only -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=address,undefined)

# Only what reads users' text guides the fuzzers, as counting branches would slow every simulated message.
file(GLOB_RECURSE parsers CONFIGURE_DEPENDS models/base/*.cpp models/sql/*.cpp analysis/metrics/*.cpp
     sim/files/*.cpp sim/import/*.cpp sim/scenario/*.cpp sim/traces/*.cpp)
set_source_files_properties(${parsers} PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
