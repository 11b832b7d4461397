# tracelock_add_test(TARGET [NAME name] [SHARDS count] [RESULTS directory] [ARGS argument...] [PROPERTIES key value...])
#
# Adds a program that uses rr_gtest.h or rr_case.h to ctest, as one test for each shard. Its reports go below
# RESULTS/NAME, and also show what the program cannot report itself: that it died before or after its tests.
function(tracelock_add_test target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;SHARDS;RESULTS" "ARGS;PROPERTIES")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "tracelock_add_test: unknown argument or missing value: "
      "${arg_UNPARSED_ARGUMENTS} ${arg_KEYWORDS_MISSING_VALUES}")
  endif()
  if(NOT DEFINED arg_NAME)
    set(arg_NAME "${target}")
  endif()
  if(NOT DEFINED arg_SHARDS)
    set(arg_SHARDS 1)
  endif()
  if(NOT DEFINED arg_RESULTS)
    set(arg_RESULTS "${CMAKE_BINARY_DIR}/results")
  endif()
  if(NOT arg_NAME MATCHES "^[A-Za-z0-9_][A-Za-z0-9_.+-]*$")
    message(FATAL_ERROR "tracelock_add_test: NAME `${arg_NAME}` names a directory; use letters, digits and _.+-")
  endif()
  if(NOT arg_SHARDS MATCHES "^[1-9][0-9]*$")
    message(FATAL_ERROR "tracelock_add_test: SHARDS is `${arg_SHARDS}`; give a number from 1")
  endif()

  # ctest allows one name in two directories, but one test's report would replace the other's.
  get_filename_component(results "${arg_RESULTS}/${arg_NAME}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  get_property(taken GLOBAL PROPERTY TRACELOCK_RESULTS)
  if(results IN_LIST taken)
    message(FATAL_ERROR "tracelock_add_test: another test reports to ${results}; give this one another NAME")
  endif()
  set_property(GLOBAL APPEND PROPERTY TRACELOCK_RESULTS "${results}")

  set(emulator "")
  if(CMAKE_CROSSCOMPILING)
    get_property(emulator TARGET "${target}" PROPERTY CROSSCOMPILING_EMULATOR)
  endif()
  foreach(shard RANGE 1 ${arg_SHARDS})
    set(name "${arg_NAME}")
    if(arg_SHARDS GREATER 1)
      string(APPEND name ".shard_${shard}_of_${arg_SHARDS}")
    endif()
    add_test(NAME "${name}" COMMAND "${CMAKE_COMMAND}"
      "-DNAME=${arg_NAME}" "-DRESULTS=${results}" "-DSHARD=${shard}" "-DSHARDS=${arg_SHARDS}"
      -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tracelock-run-test.cmake"
      -- ${emulator} "$<TARGET_FILE:${target}>" ${arg_ARGS})
    if(DEFINED arg_PROPERTIES)
      set_tests_properties("${name}" PROPERTIES ${arg_PROPERTIES})
    endif()
  endforeach()
endfunction()
