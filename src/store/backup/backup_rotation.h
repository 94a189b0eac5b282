// Which scheduled backups are kept. They are numbered as they are made, so a wrong clock cannot reorder them.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace myriad {

// What a scheduled backup is labelled until it has passed its check.
inline constexpr std::string_view unchecked_label = "unchecked";

// Days and weeks count only if they have a backup, so neither a pause nor a leap of the clock uses them up.
struct Retention {
  size_t latest = 1;
  size_t daily = 0;
  size_t weekly = 0;
};

// The newest is first.
std::vector<std::filesystem::path> scheduled_backups(const std::filesystem::path& backups);
// Of the newest of those. It is negative if the clock has since been put back.
std::optional<std::chrono::seconds> age_of_last_backup(const std::filesystem::path& backups);

// Makes an unchecked backup the newest scheduled one, removes those that are no longer kept, and returns its new path.
// If `check` throws a Refusal, so does this, and no scheduled backup is touched.
std::filesystem::path rotate_in(const std::filesystem::path& unchecked, const Retention& kept,
                                const std::function<void()>& check);

}  // namespace myriad
