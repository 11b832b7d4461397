// A second translation unit of the program in pump_case.cc.

#include "rr_case.h"

RR_CASE(opens, "REQ-3") { RR_CHECK(sizeof(char) == 1); }
