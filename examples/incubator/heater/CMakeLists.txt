cmake_minimum_required(VERSION 3.18)
project(heater CXX)

find_package(GTest REQUIRED)
add_subdirectory(../../../integrations/cc tracelock)

add_library(heater heater.cc)

enable_testing()
add_executable(heater_test heater_test.cc)
target_link_libraries(heater_test PRIVATE heater tracelock::gtest GTest::gtest_main)
tracelock_add_test(heater_test RESULTS "${PROJECT_SOURCE_DIR}/../results")
