#include "store/journal/replay_helper.h"

#include "base/refusal.h"

namespace myriad {
namespace {

constexpr std::string_view helper_magic = "MYRIADRH";

}  // namespace

std::string HelperRequest::write() const {
  BitWriter out;
  out.bits(helper_format_version, 32);
  out.bits(rules, 64);
  out.bits(static_cast<uint8_t>(task), 8);
  return std::string(helper_magic) + out.take() + body;
}

HelperRequest HelperRequest::read(std::string_view bytes) {
  BitReader in(bytes.starts_with(helper_magic) ? bytes.substr(helper_magic.size()) : std::string_view());
  const uint64_t version = in.bits(32);
  const uint64_t rules = in.bits(64);
  const uint64_t task = in.bits(8);
  if (!in.ok() || version != helper_format_version || task > static_cast<uint8_t>(Task::recording))
    throw Refusal("the input is not a request that this build knows; a later build runs this command by itself");
  return {rules, static_cast<Task>(task), std::string(bytes.substr(bytes.size() - in.bits_left() / 8))};
}

std::string HelperRequest::answer_from(const Executable& build) const {
  return run_sandboxed(build, {"the kept build", std::string(replay_helper_command_name)}, write());
}

void expect_whole_exchange(BitReader& in) {
  if (!in.finish()) throw Refusal("what passed between two builds is damaged: " + in.error());
}

}  // namespace myriad
