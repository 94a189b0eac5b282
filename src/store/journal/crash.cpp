#include "store/journal/crash.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <functional>
#include <system_error>

#include "base/refusal.h"

namespace myriad {
namespace {

constexpr std::array fatal_signals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};

// In memory that a dry run shares with its parent.
struct EntityUpdate {
  Id culprit = Id::none;
  int signal = 0;
  bool survived = false;
  Id last_reader = Id::none;
  DryRun::Inbox inbox;
};

std::atomic<const Simulation*> reported_world = nullptr;
std::atomic<bool> reports_as_json = false;
std::array<struct sigaction, fatal_signals.size()> earlier_handlers;
EntityUpdate* shared_outcome = nullptr;

// Into a buffer, since a signal handler must not allocate.
char* name_holder(char* out, const Game& game, Id id) {
  if (!is_service(id) || service_of(id) >= game.services.size()) return fmt::format_to(out, "entity {}", raw(id));
  return fmt::format_to(out, "the {:.64} of player {}", game.services[service_of(id)].type->name, player_of(id));
}

// As the log starts a line. The logger and gmtime take locks, which a signal handler must not.
char* start_error_line(char* out) {
  using namespace std::chrono;
  const auto now = floor<milliseconds>(system_clock::now());
  const year_month_day date(floor<days>(now));
  const hh_mm_ss time(now - floor<days>(now));
  out = fmt::format_to(out, "{}{}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", reports_as_json ? R"({"time":")" : "",
                       static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                       static_cast<unsigned>(date.day()), time.hours().count(), time.minutes().count(),
                       time.seconds().count(), time.subseconds().count());
  return fmt::format_to(out, "{}", reports_as_json ? R"(","level":"error","message":")" : " error: ");
}

void restore_handlers() {
  for (size_t i = 0; i < fatal_signals.size(); ++i) sigaction(fatal_signals[i], &earlier_handlers[i], nullptr);
}

void report_crash(int signal) {
  const Simulation* world = reported_world;
  if (const Id id = Simulation::rule_running(); id != Id::none && world != nullptr) {
    std::array<char, 400> line{};
    char* end = name_holder(fmt::format_to(start_error_line(line.data()), "the rule of "), world->game(), id);
    end = fmt::format_to(end, " crashed on tick {} (signal {}); start the server again and it will get past this{}\n",
                         world->tick(), signal, reports_as_json ? "\"}" : "");
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line.data(), static_cast<size_t>(end - line.data()));
  }
  restore_handlers();
  (void)raise(signal);
}

void end_dry_run(int signal) {
  shared_outcome->culprit = Simulation::rule_running();
  shared_outcome->signal = signal;
  _exit(0);
}

void handle(int signal, void (*handler)(int), struct sigaction* earlier = nullptr) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK;
  sigaction(signal, &action, earlier);
}

// So that this thread's handler runs even when a rule has used up the stack.
void use_spare_stack() {
  static std::array<char, size_t{1} << 16U> spare;
  stack_t stack = {};
  if (sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) == 0) return;
  stack = {.ss_sp = spare.data(), .ss_flags = 0, .ss_size = spare.size()};
  sigaltstack(&stack, nullptr);
}

void note_inbox(Id recipient, const std::vector<Mail>& inbox) {
  shared_outcome->last_reader = recipient;
  shared_outcome->inbox = {static_cast<uint32_t>(inbox.size()), std::ranges::any_of(inbox, &Mail::as<Removal>),
                           &inbox.back().body->type(), inbox.back().sender};
}

[[noreturn]] void perform(Simulation& world, const std::vector<Input>& inputs,
                          std::chrono::milliseconds longest) noexcept {
  // It must not keep the data directory locked, or outlive a server that is killed.
  closefrom(STDERR_FILENO + 1);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  use_spare_stack();
  for (const int signal : fatal_signals) handle(signal, end_dry_run);
  handle(SIGPROF, end_dry_run);
  const itimerval limit = {.it_value = {longest.count() / 1000, longest.count() % 1000 * 1000}};
  setitimer(ITIMER_PROF, &limit, nullptr);
  world.run_on(Parallel::serial());
  world.advance(inputs);
  shared_outcome->survived = true;
  _exit(0);
}

// `prepare` changes only the child's world.
DryRun dry_run_prepared(Simulation& world, const std::vector<Input>& inputs, std::chrono::milliseconds longest,
                        const std::function<void()>& prepare) {
  const auto failure = [] {
    return Refusal("cannot try the last tick in a child process: " + std::generic_category().message(errno));
  };
  void* page = mmap(nullptr, sizeof(EntityUpdate), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw failure();
  const std::unique_ptr<EntityUpdate, void (*)(EntityUpdate*)> outcome(
      new (page) EntityUpdate(), [](EntityUpdate* used) { munmap(used, sizeof(EntityUpdate)); });
  const pid_t child = fork();
  if (child < 0) throw failure();
  if (child == 0) {
    shared_outcome = outcome.get();
    prepare();
    perform(world, inputs, longest);
  }
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  std::string cause = outcome->signal == 0 ? "killed" : sigdescr_np(outcome->signal);
  if (outcome->signal == SIGPROF) cause = fmt::format("still running after {} ms", longest.count());
  return {outcome->survived, outcome->culprit, cause,
          outcome->last_reader == outcome->culprit ? outcome->inbox : DryRun::Inbox()};
}

}  // namespace

CrashReporter::CrashReporter(const Simulation& world, bool as_json) {
  reports_as_json = as_json;
  reported_world = &world;
  use_spare_stack();
  for (size_t i = 0; i < fatal_signals.size(); ++i) handle(fatal_signals[i], report_crash, &earlier_handlers[i]);
}

CrashReporter::~CrashReporter() {
  restore_handlers();
  reported_world = nullptr;
}

DryRun dry_run(Simulation& world, const std::vector<Input>& inputs, std::chrono::milliseconds longest) {
  return dry_run_prepared(world, inputs, longest, [&] { world.mail_filter().spy = note_inbox; });
}

bool is_state_at_fault(Simulation& world, const std::vector<Input>& inputs, Id service,
                       std::chrono::milliseconds longest) {
  // The engine acts on a removal itself, so it is the one message that means nothing to any service.
  const Value nothing = Value::of(Removal{});
  const auto crashes = [&](bool as_new) {
    const auto prepare = [&] {
      world.mail_filter().spy = [&](Id recipient, std::vector<Mail>& inbox) {
        if (recipient == service) inbox = {{Id::none, &nothing}};
      };
      if (!as_new) return;
      Simulation::GlobalState globals = world.globals();
      globals.services.erase(service);
      world.restore(std::move(globals), 0);
    };
    return dry_run_prepared(world, inputs, longest, prepare).culprit == service;
  };
  return crashes(false) && !crashes(true);
}

std::string rule_holder(const Game& game, Id id) {
  std::array<char, 128> name{};
  return {name.data(), name_holder(name.data(), game, id)};
}

}  // namespace myriad
