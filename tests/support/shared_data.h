// Real maps are kept beside the project, never in it. Tests that read them skip where they are absent.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>

namespace myriad::testing {

inline std::filesystem::path shared_data() { return std::filesystem::path(MYRIAD_SOURCE_DIR) / "../shared/data"; }

}  // namespace myriad::testing

#define SKIP_WITHOUT_SHARED_DATA()                                \
  if (!std::filesystem::exists(::myriad::testing::shared_data())) \
  GTEST_SKIP() << "no real maps at " << ::myriad::testing::shared_data()
