#include "base/sandbox.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <grp.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstring>
#include <system_error>

#include "base/files.h"
#include "base/refusal.h"

namespace myriad {
namespace {

#ifdef __aarch64__
constexpr uint32_t own_architecture = AUDIT_ARCH_AARCH64;
#else
constexpr uint32_t own_architecture = AUDIT_ARCH_X86_64;
#endif

constexpr uid_t nobody = 65534;
constexpr int program_descriptor = STDERR_FILENO + 1;
constexpr unsigned executable_memory_file = 0x10;  // MFD_EXEC, which kernels before 6.3 refuse and do not need.
constexpr size_t most_error_bytes_shown = 2000;

// What the loader, the C++ library, a pool of threads and a rehearsal use. The rest fail as on a kernel without them.
// clang-format off
constexpr std::array harmless_calls = std::to_array<uint32_t>({
    SYS_read, SYS_pread64, SYS_write, SYS_writev, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3,
    SYS_fstat, SYS_newfstatat, SYS_getdents64, SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise,
    SYS_clone, SYS_futex, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_setitimer, SYS_restart_syscall,
    SYS_clock_gettime, SYS_clock_nanosleep, SYS_getrandom, SYS_getpid, SYS_gettid, SYS_uname, SYS_prctl,
    SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_execveat, SYS_wait4, SYS_exit, SYS_exit_group,
#ifdef SYS_arch_prctl
    SYS_arch_prctl,
#endif
});
// clang-format on

std::vector<sock_filter> system_call_filter() {
  const auto load = [](size_t offset) {
    return sock_filter{BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<uint32_t>(offset)};
  };
  const auto if_equal = [](uint32_t value, uint8_t skip, uint8_t else_skip) {
    return sock_filter{BPF_JMP | BPF_JEQ | BPF_K, skip, else_skip, value};
  };
  const sock_filter allow = {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW};
  const sock_filter deny = {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | ENOSYS};
  std::vector filter = {load(offsetof(seccomp_data, arch)), if_equal(own_architecture, 1, 0), deny,
                        load(offsetof(seccomp_data, nr))};
  for (const uint32_t call : harmless_calls) filter.insert(filter.end(), {if_equal(call, 0, 1), allow});
  const sock_filter if_writing = {BPF_JMP | BPF_JSET | BPF_K, 1, 0, O_WRONLY | O_RDWR | O_CREAT | O_TRUNC};
  const size_t flags_of_openat = offsetof(seccomp_data, args) + 2 * sizeof(uint64_t);
  filter.insert(filter.end(), {if_equal(SYS_openat, 0, 3), load(flags_of_openat), if_writing, allow, deny});
  return filter;
}

std::string path_of_descriptor(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

// Files on no disk, so that no mount's `noexec` or size matters, and a kill leaves nothing behind.
class MemoryFiles {
 public:
  MemoryFiles() = default;
  MemoryFiles(const MemoryFiles&) = delete;
  MemoryFiles& operator=(const MemoryFiles&) = delete;
  ~MemoryFiles() { std::ranges::for_each(descriptors, close); }

  void add(std::string_view bytes) {
    int made = memfd_create("myriad", MFD_CLOEXEC | executable_memory_file);
    if (made < 0 && errno == EINVAL) made = memfd_create("myriad", MFD_CLOEXEC);
    if (made < 0) throw Refusal("cannot hold a program in memory: " + std::generic_category().message(errno));
    descriptors.push_back(made);
    write_file(path_of_descriptor(made), bytes);
  }
  std::string read(size_t nth) const { return read_file(path_of_descriptor(descriptors[nth]), most_sandboxed_bytes); }

  std::vector<int> descriptors;
};

[[noreturn]] void fail_to_start(const char* action) {
  for (const char* part : {"cannot ", action, ": ", strerrordesc_np(errno)}) {
    if (write(STDERR_FILENO, part, std::strlen(part)) < 0) break;
  }
  _exit(1);
}

// In the child, which must not allocate. The files become its descriptors 0, 1, 2 and so on.
[[noreturn]] void enter_sandbox(std::vector<int>& files, bool may_stay_root, const sock_fprog& filter,
                                char* const* arguments, char* const* environment) {
  const auto count = static_cast<int>(files.size());
  for (int& file : files) file = fcntl(file, F_DUPFD, count);
  for (int number = 0; const int file : files) {
    if (dup2(file, number++) < 0) fail_to_start("pass it its files");
  }
  closefrom(count);
  if (geteuid() == 0) {
    const bool dropped =
        setgroups(0, nullptr) == 0 && setresgid(nobody, nobody, nobody) == 0 && setresuid(nobody, nobody, nobody) == 0;
    if (!dropped && !may_stay_root) fail_to_start("stop being root, which must not run what others could write");
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
    fail_to_start("confine it");
  fexecve(program_descriptor, arguments, environment);
  fail_to_start("start it");
}

}  // namespace

std::string run_sandboxed(const Executable& executable, std::vector<std::string> words, std::string_view input) {
  MemoryFiles files;
  for (const std::string_view bytes : {input, {}, {}, std::string_view(executable.program)}) files.add(bytes);
  std::string preload = "LD_PRELOAD=";
  for (const std::string& library : executable.libraries) {
    preload += path_of_descriptor(static_cast<int>(files.descriptors.size())) + ' ';
    files.add(library);
  }
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const std::array<char*, 2> environment = {preload.data(), nullptr};
  std::vector<sock_filter> filter = system_call_filter();

  const pid_t child = fork();
  if (child < 0) throw Refusal("cannot start it: " + std::generic_category().message(errno));
  if (child == 0) {
    enter_sandbox(files.descriptors, executable.written_by_root_alone,
                  {static_cast<uint16_t>(filter.size()), filter.data()}, arguments.data(), environment.data());
  }
  int status = -1;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status == 0) return files.read(STDOUT_FILENO);
  std::string errors = files.read(STDERR_FILENO);
  errors.erase(errors.find_last_not_of('\n') + 1);
  errors.erase(0, errors.size() - std::min(errors.size(), most_error_bytes_shown));
  throw Refusal(WIFSIGNALED(status) ? fmt::format("it died of signal {}, having said {:?}", WTERMSIG(status), errors)
                                    : fmt::format("it failed, saying {:?}", errors));
}

}  // namespace myriad
