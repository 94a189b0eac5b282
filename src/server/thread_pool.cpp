#include "server/thread_pool.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace myriad {
namespace {

size_t core_count() { return static_cast<size_t>(tbb::info::default_concurrency()); }

class ThreadPool : public Parallel {
 public:
  explicit ThreadPool(size_t count)
      : count_(count),
        allowance_(tbb::global_control::max_allowed_parallelism, std::max(count, core_count())),
        arena_(static_cast<int>(count)) {}

  size_t thread_count() const override { return count_; }

  void for_each(size_t count, const Work& work) override {
    if (count <= 1) {
      Parallel::for_each(count, work);
      return;
    }
    arena_.execute([&] {
      tbb::parallel_for(tbb::blocked_range<size_t>(0, count), [&](const tbb::blocked_range<size_t>& range) {
        const auto thread = static_cast<size_t>(tbb::this_task_arena::current_thread_index());
        for (size_t index = range.begin(); index != range.end(); ++index) work(index, thread);
      });
    });
  }

 private:
  size_t count_;
  tbb::global_control allowance_;
  tbb::task_arena arena_;
};

}  // namespace

std::unique_ptr<Parallel> start_threads(size_t count) {
  if (count == 0) count = core_count();
  if (count == 1) return std::make_unique<Parallel>();
  return std::make_unique<ThreadPool>(count);
}

}  // namespace myriad
