// Whole files, with failures as refusals that name the path.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace myriad {

// False too if it cannot be told.
bool is_there(const std::filesystem::path& path);
std::string read_file(const std::filesystem::path& path, size_t most_bytes);
// A file that is already there stays whole unless the new one is written completely.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace myriad
