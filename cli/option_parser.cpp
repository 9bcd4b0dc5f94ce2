#include "option_parser.hpp"

#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/names.hpp>

#include "reference.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <ranges>

namespace sluice::cli {
namespace {

/// As CLI11 takes them. It would give `--field=` the next word for a value, so that gets its own.
std::vector<std::string> in_reverse(std::span<const std::string> words) {
  std::vector<std::string> reversed;
  for (const std::string& word : words | std::views::reverse) {
    const bool has_empty_value = word.starts_with("--") && word.find('=') == word.size() - 1;
    if (has_empty_value) reversed.emplace_back();
    reversed.push_back(word.substr(0, word.size() - (has_empty_value ? 1 : 0)));
  }
  return reversed;
}

}  // namespace

std::string option_name(const Parameter& parameter) {
  std::string name = "--" + parameter.name;
  std::ranges::replace(name, '_', '-');
  return name;
}

OptionParser::OptionParser(const std::string& command, const std::string& operands,
                           const std::string& summary)
    : app_(std::make_unique<CLI::App>(summary)), command_(command) {
  app_->allow_extras();
  app_->usage("Usage: " + command + " " + operands);
  app_->set_help_flag("-h,--help", "Shows this text")->group("");
  app_->get_formatter()->right_column_width(68);
  app_->get_formatter()->description_paragraph_width(98);
  app_->get_formatter()->enable_footer_formatting(false);
}

OptionParser::~OptionParser() = default;

void OptionParser::add(const Parameter& parameter, Settings& settings) {
  const std::string name = option_name(parameter);
  // A plugin's parameter may have the name of a general option. The one that came first has it.
  if (app_->get_option_no_throw(name) != nullptr) return;
  const auto store = [&parameter, &settings, name](const CLI::results_t& texts) {
    if (texts.size() > 1 || settings.contains(parameter.name)) {
      throw UsageError(name + " is given more than once" +
                       (parameter.is_list ? "; put commas between its items" : ""));
    }
    settings[parameter.name] = texts.front();
    return true;
  };
  CLI::Option* option = app_->add_option(name, store, help_with_default(parameter));
  option->group(group_)->take_all();
  if (parameter.kind == ParameterKind::flag) {
    option->expected(0);
  } else {
    option->option_text(shape_of(parameter));
  }
}

void OptionParser::add(const std::string& names, bool& flag, const std::string& help) {
  app_->add_flag_callback(names, [&flag] { flag = true; }, help)->group(group_);
}

void OptionParser::add(const std::string& names, std::string& text, const std::string& shape,
                       const std::string& help) {
  const auto store = [&text, names](const CLI::results_t& texts) {
    const std::string name = names.substr(0, names.find(','));
    if (texts.size() > 1 || !text.empty()) throw UsageError(name + " is given more than once");
    if (texts.front().empty()) throw UsageError(name + " is given an empty name");
    text = texts.front();
    return true;
  };
  app_->add_option(names, store, help)->group(group_)->option_text(shape)->take_all();
}

void OptionParser::add(const std::string& names, std::vector<std::string>& texts,
                       const std::string& shape, const std::string& help) {
  const auto store = [&texts](const CLI::results_t& given) {
    texts.insert(texts.end(), given.begin(), given.end());
    return true;
  };
  app_->add_option(names, store, help)->group(group_)->option_text(shape)->take_all();
}

std::vector<std::string> OptionParser::parse(std::span<const std::string> words,
                                             bool up_to_operand) {
  try {
    app_->prefix_command(up_to_operand);
    app_->allow_extras();
    app_->parse(in_reverse(words));
  } catch (const CLI::CallForHelp&) {
    throw TextRequested{help()};
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string message = error.what();
    throw UsageError(message.substr(0, message.find(':')) + " needs a value");
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  std::vector<std::string> operands = app_->remaining();
  for (auto word = operands.begin(); word != operands.end(); ++word) {
    if (*word == "--") {
      operands.erase(word);
      break;
    }
    if (word->size() > 1 && word->starts_with('-') && !parse_number(*word)) refuse_option(*word);
    if (up_to_operand) break;
  }
  return operands;
}

void OptionParser::refuse_option(const std::string& word) const {
  std::vector<std::string> names;
  for (const CLI::Option* option : std::as_const(*app_).get_options()) {
    for (const std::string& name : option->get_snames()) names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  std::erase(names, "-h");
  std::ranges::rotate(names, names.begin() + 1);  // --help comes last.
  throw UsageError(unknown_name("option of " + command_, word.substr(0, word.find('=')), names));
}

void OptionParser::set_footer(const std::string& text) {
  app_->footer(text);
}

std::string OptionParser::help() const {
  return app_->help();
}

}  // namespace sluice::cli
