#include <signal.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "fault.h"
#include "rr_case.h"

static int starts = 0;

static void NeedPump() { RR_SKIP("no pump"); }

RR_CASE(starts, "REQ-1") {
  ++starts;  // covered once
}

RR_CASE(stops, "REQ-2") {
  if (Fault("skip")) RR_SKIP("no pump");
  if (Fault("skip-then-fail")) NeedPump();
  RR_CHECK(!Fault("fail") && !Fault("skip-then-fail"));
  if (Fault("shared-state")) RR_CHECK(starts == 0);
  if (Fault("segv")) raise(SIGSEGV);
  if (Fault("quick-exit")) _exit(0);
  if (Fault("status")) {
    std::printf("first\n%s\n\n", kAwkwardText);
    _exit(3);
  }
  if (Fault("chatty")) {
    for (int i = 0; i < 50000; ++i) std::printf("line %d\n", i);
  }
  if (Fault("daemon") && fork() == 0) Hang();
#ifdef __cpp_exceptions
  if (Fault("throw")) throw std::runtime_error("jammed");
#endif
  Misbehave();
}

RR_CASE(untagged) {}

static void Passes() {}

int main(int argc, char** argv) {
  StartProgram();
  if (Fault("sigchld")) signal(SIGCHLD, SIG_IGN);
  if (Fault("no-cases")) return rr::RunCases(argc, argv, "pump", {});
  if (Fault("one-listed")) return rules_requirements::RunCases(argc, argv, "pump", {{"alone", Passes}});
  if (!Fault("listed")) return rr::RunCases(argc, argv, "pump");
  return rr::RunCases(argc, argv, "pump",
                      {{"good", Passes, "REQ-1"},
                       {"two", Passes, "REQ-2,REQ-3"},
                       {"blank", Passes, ""},
                       {"twin", Passes, "REQ-4"},
                       {"twin", [] {}, "REQ-4"}});
}
