// Runs each case in a process of its own. POSIX only.

#ifndef RR_DETAIL_CASE_FORK_H_
#define RR_DETAIL_CASE_FORK_H_

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <string>

#include "rr_detail/case.h"

namespace tracelock {
namespace detail {

inline std::string SignalName(int number) {
#define RR_DETAIL_SIGNAL(name) \
  {                            \
    name, #name                \
  }
  const struct {
    int number;
    const char* name;
  } known[] = {RR_DETAIL_SIGNAL(SIGABRT), RR_DETAIL_SIGNAL(SIGALRM), RR_DETAIL_SIGNAL(SIGBUS),
               RR_DETAIL_SIGNAL(SIGFPE),  RR_DETAIL_SIGNAL(SIGHUP),  RR_DETAIL_SIGNAL(SIGILL),
               RR_DETAIL_SIGNAL(SIGINT),  RR_DETAIL_SIGNAL(SIGKILL), RR_DETAIL_SIGNAL(SIGPIPE),
               RR_DETAIL_SIGNAL(SIGQUIT), RR_DETAIL_SIGNAL(SIGSEGV), RR_DETAIL_SIGNAL(SIGSYS),
               RR_DETAIL_SIGNAL(SIGTERM), RR_DETAIL_SIGNAL(SIGTRAP), RR_DETAIL_SIGNAL(SIGUSR1),
               RR_DETAIL_SIGNAL(SIGUSR2), RR_DETAIL_SIGNAL(SIGXCPU), RR_DETAIL_SIGNAL(SIGXFSZ)};
#undef RR_DETAIL_SIGNAL
  for (const auto& entry : known) {
    if (entry.number == number) return entry.name;
  }
  return "signal " + std::to_string(number);
}

inline pid_t Wait(pid_t child, int* status, int options) {
  pid_t waited = waitpid(child, status, options);
  while (waited < 0 && errno == EINTR) waited = waitpid(child, status, options);
  return waited;
}

// Passes a case's output on as it comes, and remembers its end.
class Relay {
 public:
  explicit Relay(int pipe_end) : source_{pipe_end, POLLIN, 0} {}

  // Until the child ends, not until the pipe does: a process that the case left behind may hold that open.
  bool Follow(pid_t child, int* status) {
    pid_t waited = 0;
    while (waited == 0) {
      Copy(20);
      waited = Wait(child, status, closed_ ? 0 : WNOHANG);
    }
    // No pipe holds more than this, and such a process may never stop writing.
    for (int reads = 0; reads < 256 && Copy(0);) ++reads;
    if (!tail_.empty() && tail_.back() != '\n') std::fputc('\n', stdout);
    return waited == child;
  }

  // With a colon in front, if there is one.
  std::string LastLine() const {
    const auto lines = Split(tail_, "\n");
    return lines.empty() ? "" : ": " + lines.back();
  }

 private:
  bool Copy(int milliseconds) {
    if (closed_ || poll(&source_, 1, milliseconds) <= 0) return false;
    char buffer[4096];
    const ssize_t count = read(source_.fd, buffer, sizeof buffer);
    closed_ = count == 0 || (count < 0 && errno != EINTR);
    if (count <= 0) return false;
    std::fwrite(buffer, 1, static_cast<std::size_t>(count), stdout);
    std::fflush(stdout);
    tail_.append(buffer, static_cast<std::size_t>(count));
    if (tail_.size() > sizeof buffer) tail_.erase(0, tail_.size() - sizeof buffer);
    return true;
  }

  pollfd source_;
  bool closed_ = false;
  std::string tail_;
};

class ForkingRunner {
 public:
  // If SIGCHLD were ignored, there would be no exit status to wait for.
  ForkingRunner() : on_child_(signal(SIGCHLD, SIG_DFL)) {
    void* memory = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    if (memory != MAP_FAILED) shared_ = static_cast<Shared*>(memory);
    if (!shared_ || !StartWatchdog()) broken_ = std::strerror(errno);
  }

  ForkingRunner(const ForkingRunner&) = delete;
  ForkingRunner& operator=(const ForkingRunner&) = delete;

  ~ForkingRunner() {
    if (watchdog_ > 0 && kill(watchdog_, SIGKILL) == 0) Wait(watchdog_, nullptr, 0);
    if (lifeline_ >= 0) close(lifeline_);
    if (shared_) munmap(shared_, sizeof(Shared));
    signal(SIGCHLD, on_child_);
  }

  Outcome Run(const Case& test) const {
    if (!broken_.empty()) return CannotRun(broken_);
    int output[2];
    if (pipe(output) != 0) return CannotRun(std::strerror(errno));
    *shared_ = Shared();
    FlushOutput();
    const pid_t child = fork();
    if (child == 0) RunChild(test, output);
    close(output[1]);
    Relay relay(output[0]);
    int status = 0;
    const bool waited = child > 0 && relay.Follow(child, &status);
    const int cause = errno;
    shared_->child = 0;
    close(output[0]);
    return waited ? Judge(status, relay.LastLine()) : CannotRun(std::strerror(cause));
  }

 private:
  // In memory, not in a pipe, which the case could close.
  struct Shared {
    pid_t child;
    bool returned;
    bool skipped;
    char why[1024];
  };

  static Outcome CannotRun(const std::string& cause) { return {Status::kError, "cannot run the case: " + cause}; }

  // A process that kills the running case once the runner's end of a pipe closes, as it does even on SIGKILL.
  bool StartWatchdog() {
    int ends[2];
    if (pipe(ends) != 0) return false;
    lifeline_ = ends[1];
    fcntl(lifeline_, F_SETFD, FD_CLOEXEC);
    watchdog_ = fork();
    if (watchdog_ == 0) {
      for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) signal(number, SIG_IGN);
      close(lifeline_);
      char byte;
      while (read(ends[0], &byte, 1) < 0 && errno == EINTR) continue;
      if (shared_->child > 0) kill(shared_->child, SIGKILL);
      _exit(0);
    }
    close(ends[0]);
    return watchdog_ > 0;
  }

  // Ends with _exit: exit handlers and static destructors belong to the runner.
  [[noreturn]] void RunChild(const Case& test, const int* output) const {
    const pid_t self = getpid();
    shared_->child = self;
    close(lifeline_);
    signal(SIGCHLD, on_child_);
    close(output[0]);
    dup2(output[1], STDOUT_FILENO);
    dup2(output[1], STDERR_FILENO);
    if (output[1] > STDERR_FILENO) close(output[1]);
    // What a crashing case printed must not die in a buffer.
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    ResetCoverage();

    const Outcome outcome = RunBody(test);
    FlushOutput();
    if (outcome.status == Status::kFailed) std::fprintf(stderr, "%s\n", outcome.message.c_str());
    const bool failed = outcome.status == Status::kFailed || HasLeaks();
    SaveOutputAndCoverage();
    // A process that the case forked may return here too.
    if (getpid() == self) {
      shared_->returned = true;
      shared_->skipped = outcome.status == Status::kSkipped;
      outcome.message.copy(shared_->why, sizeof shared_->why - 1);
    }
    _exit(failed ? 1 : 0);
  }

  Outcome Judge(int status, const std::string& last_line) const {
    if (WIFSIGNALED(status)) {
      const int number = WTERMSIG(status);
      return {Status::kFailed, "terminated by " + SignalName(number) + (number == SIGABRT ? last_line : "")};
    }
    const int code = WEXITSTATUS(status);
    if (code != 0) return {Status::kFailed, "exited with status " + std::to_string(code) + last_line};
    if (!shared_->returned) return {Status::kFailed, "exited with status 0 before the case finished" + last_line};
    return {shared_->skipped ? Status::kSkipped : Status::kPassed, shared_->why};
  }

  void (*on_child_)(int);
  Shared* shared_ = nullptr;
  pid_t watchdog_ = -1;
  int lifeline_ = -1;
  // Why no case can be run, if so.
  std::string broken_;
};

}  // namespace detail
}  // namespace tracelock

#endif  // RR_DETAIL_CASE_FORK_H_
