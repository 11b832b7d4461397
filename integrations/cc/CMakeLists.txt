cmake_minimum_required(VERSION 3.18...3.25)
project(tracelock VERSION 0.1.0 DESCRIPTION "The C++ test hooks of tracelock" LANGUAGES CXX)

include(GNUInstallDirs)
include(cmake/tracelock-add-test.cmake)

# tracelock::gtest links no googletest: a project has its own copy, and must not get a second.
foreach(hook IN ITEMS gtest case)
  add_library(tracelock_${hook} INTERFACE)
  target_compile_features(tracelock_${hook} INTERFACE cxx_std_11)
  target_include_directories(tracelock_${hook} INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endforeach()

add_library(tracelock_coverage_hooks INTERFACE)
target_compile_definitions(tracelock_coverage_hooks INTERFACE RR_CASE_COVERAGE_HOOKS)
target_link_options(tracelock_coverage_hooks INTERFACE --coverage)

foreach(name IN ITEMS gtest case coverage_hooks)
  add_library(tracelock::${name} ALIAS tracelock_${name})
  set_target_properties(tracelock_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}" is_top_level)
option(TRACELOCK_INSTALL "Install tracelock's headers and CMake package" ${is_top_level})
if(TRACELOCK_INSTALL)
  include(CMakePackageConfigHelpers)
  set(package "${CMAKE_INSTALL_DATADIR}/cmake/tracelock")
  set(version_file "${CMAKE_CURRENT_BINARY_DIR}/tracelock-config-version.cmake")
  write_basic_package_version_file("${version_file}" COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
  install(FILES rr_case.h rr_gtest.h TYPE INCLUDE)
  install(DIRECTORY rr_detail TYPE INCLUDE)
  install(DIRECTORY cmake/ DESTINATION "${package}")
  install(FILES "${version_file}" DESTINATION "${package}")
  install(TARGETS tracelock_gtest tracelock_case tracelock_coverage_hooks EXPORT tracelock-targets)
  install(EXPORT tracelock-targets NAMESPACE tracelock:: DESTINATION "${package}")
endif()
