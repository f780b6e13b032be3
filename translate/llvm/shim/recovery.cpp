// Turns a crash, a fatal error or a failed allocation into a return value. src/recovery.rs declares it.
//
// The process's handlers are ours only while some thread is in ShimRecover, and pass on what is not that thread's.

#include "llvm/Support/ErrorHandling.h"
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <cstdlib>
#include <mutex>
#include <new>
#include <pthread.h>
#include <unistd.h>

namespace {

constexpr size_t CauseBytes = 256;
constexpr int Signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};

// As `Fault` in src/recovery.rs.
enum Fault { None, Crash, OutOfMemory, OutOfStack };

struct Landing {
  sigjmp_buf Target;
  char *Cause;
  char *StackEnd;
  // A forked child inherits all this, and must not carry on as its parent.
  pid_t Process;
  bool SurvivesAbort;
};

// In a library that was opened late, reading a `thread_local` can allocate, which a signal handler must not.
const pthread_key_t InnermostKey = [] {
  pthread_key_t Key;
  pthread_key_create(&Key, nullptr);
  return Key;
}();

Landing *innermost() { return static_cast<Landing *>(pthread_getspecific(InnermostKey)); }

// Freed when memory runs out, so that there is enough to say so.
constexpr size_t ReserveBytes = 1 << 20;
std::atomic<void *> Reserve;

std::mutex Installation;
unsigned Guarded;
struct sigaction FormerActions[NSIG];
std::new_handler FormerNewHandler;

// Returns only if this thread is not guarded.
void land(Fault Kind, const char *Cause) {
  Landing *Innermost = innermost();
  if (!Innermost || Innermost->Process != getpid())
    return;
  strncpy(Innermost->Cause, Cause, CauseBytes - 1);
  siglongjmp(Innermost->Target, Kind);
}

// Does what would have happened without us.
void passOn(int Signal, siginfo_t *Info, void *Context) {
  // A handler that was installed over ours may pass the signal back. This marks one that has been here.
  constexpr int Seen = 0x5b1b;
  struct sigaction Default = {};
  const struct sigaction Former = Info->si_errno == Seen ? Default : FormerActions[Signal];
  if (Former.sa_handler == SIG_IGN && Info->si_code <= 0)
    return;
  if (Former.sa_handler == SIG_DFL || Former.sa_handler == SIG_IGN) {
    sigaction(Signal, &Default, nullptr);
    raise(Signal);
    return;
  }
  if (Former.sa_flags & SA_RESETHAND)
    FormerActions[Signal] = Default;
  Info->si_errno = Seen;
  Former.sa_flags & SA_SIGINFO ? Former.sa_sigaction(Signal, Info, Context) : Former.sa_handler(Signal);
}

void onSignal(int Signal, siginfo_t *Info, void *Context) {
  bool IsOwn = Info->si_code > 0 || (Info->si_code == SI_TKILL && Info->si_pid == getpid());
  Landing *Innermost = innermost();
  if (Innermost && IsOwn && (Signal != SIGABRT || Innermost->SurvivesAbort)) {
    bool IsStack = Signal == SIGSEGV && std::abs(static_cast<char *>(Info->si_addr) - Innermost->StackEnd) < 1 << 20;
    land(IsStack ? OutOfStack : Crash, Signal == SIGABRT ? "it aborted" : "it made an invalid access or operation");
  }
  passOn(Signal, Info, Context);
}

void onFailedNew() {
  land(OutOfMemory, "");
  FormerNewHandler ? FormerNewHandler() : throw std::bad_alloc();
}

// LLVM ends the process if these two return.
void onFatalError(void *, const char *Reason, bool) {
  land(Crash, Reason);
  fprintf(stderr, "LLVM ERROR: %s\n", Reason);
}

void onFailedAllocation(void *, const char *Reason, bool) {
  land(OutOfMemory, "");
  fprintf(stderr, "LLVM ERROR: %s\n", Reason);
  abort();
}

struct Handlers {
  Handlers() {
    std::lock_guard Lock(Installation);
    if (Guarded++)
      return;
    struct sigaction Ours = {};
    Ours.sa_sigaction = onSignal;
    Ours.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (int Signal : Signals) {
      // The host may have put ours back after a time with its own.
      struct sigaction Former;
      sigaction(Signal, nullptr, &Former);
      if (Former.sa_sigaction != onSignal)
        FormerActions[Signal] = Former;
      sigaction(Signal, &Ours, nullptr);
    }
    FormerNewHandler = std::set_new_handler(onFailedNew);
    llvm::install_fatal_error_handler(onFatalError);
    llvm::install_bad_alloc_error_handler(onFailedAllocation);
  }

  ~Handlers() {
    std::lock_guard Lock(Installation);
    if (--Guarded)
      return;
    for (int Signal : Signals) {
      struct sigaction Current;
      sigaction(Signal, nullptr, &Current);
      if (Current.sa_sigaction == onSignal)
        sigaction(Signal, &FormerActions[Signal], nullptr);
    }
    if (std::get_new_handler() == onFailedNew)
      std::set_new_handler(FormerNewHandler);
    llvm::remove_fatal_error_handler();
    llvm::remove_bad_alloc_error_handler();
  }
};

// A handler cannot run on a stack that has overflowed. The host may also have blocked these signals.
struct SignalStack {
  static constexpr size_t Bytes = 64 << 10;
  char Room[Bytes];
  stack_t Former;
  sigset_t FormerMask;

  SignalStack() {
    stack_t Ours = {Room, 0, Bytes};
    sigaltstack(&Ours, &Former);
    sigset_t Faults;
    sigemptyset(&Faults);
    for (int Signal : Signals)
      sigaddset(&Faults, Signal);
    pthread_sigmask(SIG_UNBLOCK, &Faults, &FormerMask);
  }

  ~SignalStack() {
    pthread_sigmask(SIG_SETMASK, &FormerMask, nullptr);
    sigaltstack(&Former, nullptr);
  }
};

int runWithLanding(void (*Work)(void *), void *Data, Landing &Here) {
  Landing *const Outer = innermost();
  int Kind = sigsetjmp(Here.Target, true);
  if (Kind == None) {
    pthread_setspecific(InnermostKey, &Here);
    Work(Data);
  }
  pthread_setspecific(InnermostKey, Outer);
  if (Kind == OutOfMemory)
    free(Reserve.exchange(nullptr));
  return Kind;
}

// Not inlined, so that only the outermost call has a signal stack in its frame.
[[gnu::noinline]] int runWithHandlers(void (*Work)(void *), void *Data, Landing &Here) {
  Handlers Installed;
  SignalStack Stack;
  if (!Reserve)
    free(Reserve.exchange(malloc(ReserveBytes)));
  return runWithLanding(Work, Data, Here);
}

} // namespace

// `Cause` is CauseBytes zeros.
extern "C" int ShimRecover(void (*Work)(void *), void *Data, char *StackEnd, bool SurvivesAbort, char *Cause) {
  Landing *const Outer = innermost();
  Landing Here = {{}, Cause, Outer ? Outer->StackEnd : StackEnd, getpid(), SurvivesAbort};
  return Outer ? runWithLanding(Work, Data, Here) : runWithHandlers(Work, Data, Here);
}

extern "C" bool ShimIsRecovering() { return innermost(); }

extern "C" void ShimOutOfMemory() { land(OutOfMemory, ""); }
