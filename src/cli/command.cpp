#include "cli/command.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <type_traits>

#include "base/paths.h"
#include "base/refusal.h"

namespace myriad::cli {
namespace {

// The parser's own conversion reads 010 as octal and wraps negative numbers into unsigned ones.
template <class Number>
Number whole_number(const std::string& flag, const std::string& text, Number least, Number most) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || number < least || number > most) {
    throw Refusal(fmt::format("{}: found \"{}\", expected a whole number from {} to {}", flag, text, least, most));
  }
  return number;
}

template <class Value>
CLI::Option* add_flag(CLI::App& app, const Flag& flag, Value* value) {
  if constexpr (std::is_same_v<Value, bool>) {
    return app.add_flag(flag.name, *value, flag.help);
  } else if constexpr (std::is_same_v<Value, std::string> || std::is_same_v<Value, std::vector<std::string>>) {
    return app.add_option(flag.name, *value, flag.help);
  } else {
    const auto assign = [&flag, value](const std::string& text) {
      if constexpr (std::is_same_v<Value, uint64_t>) {
        *value = whole_number<uint64_t>(flag.name, text, 0, std::numeric_limits<uint64_t>::max());
      } else {
        *value = whole_number(flag.name, text, flag.least, flag.most);
      }
    };
    return app.add_option_function<std::string>(flag.name, assign, flag.help)->type_name("N");
  }
}

void declare(CLI::App& app, const std::vector<Command>& commands, const Command*& chosen) {
  app.require_subcommand(0, 1);
  for (const Command& command : commands) {
    CLI::App* sub = app.add_subcommand(command.name, command.help);
    for (const Flag& flag : command.flags) {
      CLI::Option* option = std::visit([&](auto* value) { return add_flag(*sub, flag, value); }, flag.value);
      option->required(flag.required);
      if (flag.is_path) option->transform([](const std::string& text) { return typed_path(text).string(); });
      if (!flag.choices.empty()) option->check(CLI::IsMember(flag.choices));
    }
    // A subcommand's callback comes before its parent's.
    if (command.run) sub->callback([&command, &chosen] { chosen = chosen != nullptr ? chosen : &command; });
    if (!command.subcommands.empty()) declare(*sub, command.subcommands, chosen);
  }
}

}  // namespace

int dispatch(const std::string& program, const std::vector<Command>& commands, int argc, const char* const* argv) {
  CLI::App app("Myriad: massive multiplayer real-time worlds", program);
  const Command* chosen = nullptr;
  try {
    declare(app, commands, chosen);
    app.parse(argc, argv);
    if (chosen == nullptr) throw Refusal("a command is needed\n" + app.help());
    return chosen->run();
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    fmt::print(stderr, "{}: {} (see --help)\n", program, error.what());
  } catch (const Refusal& refusal) {
    fmt::print(stderr, "{}: {}\n", program, refusal.what());
  }
  return exit_refused;
}

}  // namespace myriad::cli
