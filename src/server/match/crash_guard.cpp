#include "server/match/crash_guard.h"

#include <fmt/core.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <ctime>
#include <mutex>
#include <utility>
#include <vector>

#include "sim/tick/running_rule.h"

// The linker's bounds of this program's own code.
extern "C" const char __executable_start, etext;  // NOLINT

namespace myriad {
namespace {

constexpr int overrun_signal = SIGVTALRM;
constexpr std::array guarded_signals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, overrun_signal};

std::mutex guards_mutex;
size_t guards = 0;
std::array<struct sigaction, NSIG> unguarded_handlers;
constinit thread_local sigjmp_buf* way_out = nullptr;

// A timer on this thread's processor time, and a stack for when a rule has used up the thread's own.
class GuardedThread {
 public:
  GuardedThread() {
    sigevent event = {};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = overrun_signal;
    event._sigev_un._tid = gettid();
    has_timer_ = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) == 0;
    stack_t stack = {};
    if (sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) == 0) return;
    spare_stack_.resize(size_t{1} << 16U);
    stack = {.ss_sp = spare_stack_.data(), .ss_flags = 0, .ss_size = spare_stack_.size()};
    sigaltstack(&stack, nullptr);
  }
  GuardedThread(const GuardedThread&) = delete;
  GuardedThread& operator=(const GuardedThread&) = delete;
  ~GuardedThread() {
    if (has_timer_) timer_delete(timer_);
    const stack_t none = {.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
    if (!spare_stack_.empty()) sigaltstack(&none, nullptr);
  }

  // It then fires every millisecond. Zero stops it.
  void set_timer(std::chrono::milliseconds after) const {
    const itimerspec times = {.it_interval = {0, 1'000'000},
                              .it_value = {after.count() / 1000, after.count() % 1000 * 1'000'000}};
    if (has_timer_) timer_settime(timer_, 0, &times, nullptr);
  }

 private:
  timer_t timer_ = {};
  bool has_timer_ = false;
  std::vector<char> spare_stack_;
};

bool is_in_own_code(const ucontext_t& context) {
#ifdef __aarch64__
  const auto address = static_cast<uintptr_t>(context.uc_mcontext.pc);
#else
  const auto address = static_cast<uintptr_t>(context.uc_mcontext.gregs[REG_RIP]);
#endif
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast)
  return address >= reinterpret_cast<uintptr_t>(&__executable_start) && address < reinterpret_cast<uintptr_t>(&etext);
}

void on_guarded_signal(int signal, siginfo_t* info, void* context) {
  if (signal == overrun_signal) {
    // A library may hold a lock, as malloc does, so wait for the timer to fire again.
    if (way_out != nullptr && is_in_own_code(*static_cast<ucontext_t*>(context))) siglongjmp(*way_out, signal);
    return;
  }
  // One that another process sent, such as a watchdog's abort, is meant for the whole server.
  if (way_out != nullptr && (info->si_code > 0 || info->si_pid == getpid())) siglongjmp(*way_out, signal);
  const struct sigaction& earlier = unguarded_handlers[static_cast<size_t>(signal)];
  if ((earlier.sa_flags & SA_SIGINFO) != 0) return earlier.sa_sigaction(signal, info, context);
  sigaction(signal, &earlier, nullptr);
  (void)raise(signal);
}

// Returns the signal that ended the work, or zero.
int run_until_signal(const std::function<void()>& work) {
  sigjmp_buf here;
  if (const int signal = sigsetjmp(here, 1); signal != 0) {
    way_out = nullptr;
    return signal;
  }
  way_out = &here;
  try {
    work();
  } catch (...) {
    way_out = nullptr;
    throw;
  }
  way_out = nullptr;
  return 0;
}

}  // namespace

CrashGuard::CrashGuard(std::chrono::milliseconds longest) : longest_(longest) {
  const std::scoped_lock lock(guards_mutex);
  if (guards++ != 0) return;
  struct sigaction action = {};
  action.sa_sigaction = on_guarded_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigaddset(&action.sa_mask, overrun_signal);
  for (const int signal : guarded_signals) sigaction(signal, &action, &unguarded_handlers[static_cast<size_t>(signal)]);
}

CrashGuard::~CrashGuard() {
  const std::scoped_lock lock(guards_mutex);
  if (--guards != 0) return;
  for (const int signal : guarded_signals) sigaction(signal, &unguarded_handlers[static_cast<size_t>(signal)], nullptr);
}

std::optional<Crash> CrashGuard::run(const std::function<void()>& work) const {
  thread_local const GuardedThread thread;
  std::optional<Crash> crash;
  thread.set_timer(longest_);
  try {
    if (const int signal = run_until_signal(work); signal == overrun_signal) {
      crash = {.cause = fmt::format("still running after {} ms", longest_.count()), .interrupted = true};
    } else if (signal != 0) {
      crash = {.cause = sigdescr_np(signal)};
    }
  } catch (const std::exception& error) {
    crash = {.cause = error.what()};
  }
  thread.set_timer({});
  if (crash) crash->culprit = std::exchange(detail::rule_running, Id::none);
  return crash;
}

}  // namespace myriad
