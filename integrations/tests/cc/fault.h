// The fixtures go wrong where the variable FAULT says, so that one build serves every test.

#ifndef FAULT_H_
#define FAULT_H_

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

inline bool Fault(const std::string& name) {
  const char* fault = std::getenv("FAULT");
  return fault && name == fault;
}

// Says which process waits. The alarm ends it if a test does not.
inline void Hang() {
  std::printf("hanging %d\n", getpid());
  std::fflush(stdout);
  alarm(30);
  pause();
}

inline void Leak() {
  for (int i = 0; i < 10; ++i) static_cast<void>(new volatile int[100]);
}

// Faults outside the tests.
inline void StartProgram() {
  if (Fault("before-run")) std::abort();
  if (Fault("at-exit")) std::atexit([] { std::abort(); });
  if (Fault("hang-at-exit")) std::atexit(Hang);
}

// Faults in a test, under any runner.
inline void Misbehave() {
  if (Fault("crash")) std::abort();
  if (Fault("exit")) std::exit(0);
  if (Fault("hang")) Hang();
  if (Fault("leak")) Leak();
  if (Fault("chdir") && chdir("..") != 0) std::abort();
}

constexpr const char* kAwkwardText = "<a b=\"c\">&]]> größe 速度 \x01\xff\xed\xa0\x80";

#endif  // FAULT_H_
