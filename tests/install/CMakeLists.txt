# Another project, which uses the installed core, or else the one in the git repository BROKERSIM_URL.
cmake_minimum_required(VERSION 3.25)
project(orders LANGUAGES CXX)

if(BROKERSIM_URL)
  include(FetchContent)
  FetchContent_Declare(brokersim GIT_REPOSITORY ${BROKERSIM_URL} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(brokersim)
else()
  find_package(brokersim 0.1 REQUIRED)
endif()
find_package(GTest REQUIRED)

add_executable(orders_test ../library/example_test.cpp)
target_link_libraries(orders_test PRIVATE brokersim::core GTest::gtest_main)
