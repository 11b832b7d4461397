include("${CMAKE_CURRENT_LIST_DIR}/tracelock-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/tracelock-add-test.cmake")
