#include "rr_case.h"

namespace {
bool Trips(int celsius) { return celsius > 130; }
}  // namespace

RR_CASE(trips, "REQ-5") { RR_CHECK(Trips(131) && !Trips(130)); }

int main(int argc, char** argv) { return rr::RunCases(argc, argv, "fuse"); }
