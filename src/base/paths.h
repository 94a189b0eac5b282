// Paths as people type them, and the folders that belong to the user.
#pragma once

#include <filesystem>
#include <string_view>

namespace myriad {

// A leading `~` or `~name` is that home folder, as in a shell. Throws a Refusal if there is none.
std::filesystem::path typed_path(std::string_view text);
// $XDG_DATA_HOME, or its standard default.
std::filesystem::path user_data_folder();

}  // namespace myriad
