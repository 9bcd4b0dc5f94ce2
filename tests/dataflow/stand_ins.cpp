#include "stand_ins.hpp"

#include <sluice/dataflow/declare.hpp>
#include <sluice/dataflow/text_file.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <fstream>
#include <numeric>
#include <sstream>

namespace sluice::testing {
namespace {

EngineTest* running_test = nullptr;

struct Options {
  std::string path;
  std::string field;
  std::optional<Number> amount;
  bool activates = false;
  bool drops_cell_fields = false;
  FieldNames carry;
  std::string hook;
};

void call_hook(const Options& options, const Dataset& data, const Device& device) {
  if (!options.hook.empty()) running_test->hooks.at(options.hook)(data, device);
}

/// Keeps to what io's Reader promises, and no more.
class TextSource final : public Source {
 public:
  explicit TextSource(const Options& options) : path_(options.path) {}

  std::vector<std::filesystem::path> files(std::size_t) const override { return {path_}; }

  Block read(const ReadRequest& request) const override {
    Dataset data = dataset(read_text_file(path_, 1000));
    try {
      FieldNames fields = request.fields;
      if (fields.names && fields.names->erase("") > 0) {
        fields.names->insert(choose_field(data, "").field.name);
      }
      data = keep_fields(data, fields);
    } catch (const Error&) {
      running_test->record(running_test->loaded, "everything");
      return {.dataset = data};
    }
    running_test->record(running_test->loaded, show(Block{.dataset = data}));
    return {.dataset = data};
  }

 private:
  std::filesystem::path path_;
};

/// Needs its input on the device and leaves its output there, as a kernel does.
Array<double> add_on(const Device& device, const Array<double>& values, double amount) {
  std::vector<double> sums(values.size());
  device.memory().copy_to_host(sums.data(), values.read(device), sums.size() * sizeof(double));
  for (double& sum : sums) sum += amount;
  Array<double> output(values.size());
  device.memory().copy_from_host(output.write(device), sums.data(), sums.size() * sizeof(double));
  return output;
}

Summary highest(const Dataset& block, const Options& options, const Device&) {
  const Number value = choose_field(block, options.field).field.values.value_at(0);
  return {{value, value}};
}

void settle(Options& options, const Summary& summary) {
  options.amount = options.amount.value_or(summary[0].max);
}

Dataset add_to_field(const Dataset& input, const Options& given, const Device& device) {
  call_hook(given, input, device);
  Options options = given;
  settle(options, highest(input, options, device));
  ChosenField chosen = choose_field(input, options.field);
  chosen.field.values = add_on(device, chosen.field.values.as<double>(), *options.amount);
  if (options.activates) chosen.field.role = Role::scalars;
  Dataset output = input;
  Fields& fields =
      chosen.association == Association::point ? output.point_fields : output.cell_fields;
  *std::ranges::find(fields, chosen.field.name, &Field::name) = chosen.field;
  if (options.activates) set_field(fields, chosen.field);
  output = keep_fields(output, options.carry);
  if (options.drops_cell_fields) output.cell_fields.clear();
  running_test->record(running_test->added, show(Block{.dataset = output}));
  return output;
}

Table table_of(Number sum) {
  return {{{"total", Array<double>::copy_of({static_cast<double>(sum)})}}};
}

Table sum_field(Datasets blocks, const Options& options, const Device&) {
  Number sum = 0;
  for (const Dataset* block : blocks) {
    sum += choose_field(*block, options.field).field.values.value_at(0);
  }
  return table_of(sum);
}

Table add_tables(const Table& first, const Table& second) {
  return table_of(first.columns[0].values.value_at(0) + second.columns[0].values.value_at(0));
}

Data join(std::span<const Input> inputs, const Options&, const Device&) {
  Block tree;
  for (const Input& input : inputs) {
    tree.children.emplace_back(std::get<Block>(*input.data)).name = input.node;
  }
  return tree;
}

class Keeper final : public Sink {
 public:
  explicit Keeper(Options options) : options_(std::move(options)) {}

  void take(const Data& data, std::optional<double> time) override {
    call_hook(options_, {}, cpu());
    if (const auto* tree = std::get_if<Block>(&data)) {
      for (const Dataset* leaf : tree->leaves()) {
        for (const Field& field : leaf->point_fields) field.values.bytes().host();
      }
    }
    taken_.push_back((time ? fmt::format("{}: ", *time) : "") + show(data));
  }

  void commit() override { running_test->kept[options_.path] = taken_; }

 private:
  Options options_;
  std::vector<std::string> taken_;
};

void check_amount(const Options& options) {
  if (options.amount == 13) throw UsageError("an amount of 13 is unlucky");
}

const Registration load_node =
    Declare<Options>("load", "")
        .input_path(&Options::path, "")
        .reads([](const Options& options) -> std::shared_ptr<const Source> {
          return std::make_shared<TextSource>(options);
        });

const Registration add_node = Declare<Options>("add", "")
                                  .field(&Options::field)
                                  .parameter("amount", &Options::amount, "")
                                  .parameter("activates", &Options::activates, "")
                                  .parameter("drops_cell_fields", &Options::drops_cell_fields, "")
                                  .parameter("hook", &Options::hook, "")
                                  .carry(&Options::carry)
                                  .checked_by(check_amount)
                                  .settles(highest, settle)
                                  .costs(1e5)
                                  .maps(add_to_field);

const Registration total_node = Declare<Options>("total", "")
                                    .field(&Options::field)
                                    .carries_nothing()
                                    .combines(add_tables)
                                    .tabulates(sum_field);

const Registration pair_node = Declare<Options>("pair", "")
                                   .carries_all()
                                   .runs_on_host()
                                   .computes({{.takes_several = true}}, PortType::mesh, join);

const Registration keep_node =
    Declare<Options>("keep", "")
        .output_path(&Options::path, "")
        .parameter("hook", &Options::hook, "")
        .writes([](const Options& options, const SinkContext&) -> std::unique_ptr<Sink> {
          return std::make_unique<Keeper>(options);
        });

std::string show(const Fields& fields, std::string_view prefix) {
  std::string text;
  for (const Field& field : fields) {
    text += fmt::format(" {}{}{}={}", prefix, field.name, field.role == Role::scalars ? "*" : "",
                        format_number(field.values.value_at(0)));
  }
  return text;
}

Node with_input(std::string name, std::string type, const Value& input, Settings settings) {
  settings["input"] = input;
  return {std::move(name), std::move(type), std::move(settings)};
}

}  // namespace

Dataset dataset(const std::string& contents, Id points) {
  Dataset data{Image{{{points, 1, 1}}}};
  std::istringstream words(contents);
  for (std::string word; words >> word;) {
    const bool is_on_cells = word.starts_with("cell:");
    if (is_on_cells) word.erase(0, 5);
    Array<double> values(is_on_cells ? data.cell_count() : points);
    std::ranges::fill(values.host_for_writing(), std::stod(word.substr(word.find('=') + 1)));
    (is_on_cells ? data.cell_fields : data.point_fields)
        .push_back({.name = word.substr(0, word.find_first_of("*=")),
                    .values = values,
                    .role = word.find('*') == std::string::npos ? Role::none : Role::scalars});
  }
  return data;
}

std::string show(const Data& data) {
  std::string text;
  if (const auto* table = std::get_if<Table>(&data)) {
    text = show(table->columns, "");
  } else if (const auto& leaf = std::get<Block>(data).dataset) {
    text = show(leaf->point_fields, "") + show(leaf->cell_fields, "cell:");
  } else {
    for (const Block& child : std::get<Block>(data).children) {
      text += fmt::format("({}: {})", child.name, show(child));
    }
  }
  return text.starts_with(' ') ? text.substr(1) : text;
}

Node load(std::string name, const std::filesystem::path& path) {
  return {std::move(name), "load", {{"path", path.string()}}};
}

Node supply(std::string name, Block data) {
  return {.name = std::move(name), .source = memory_source({std::move(data)})};
}

Node supply(std::string name, const std::string& contents, Id points) {
  return supply(std::move(name), Block{.dataset = dataset(contents, points)});
}

Node add(std::string name, const std::string& input, Settings settings) {
  return with_input(std::move(name), "add", input, std::move(settings));
}

Node total(std::string name, const std::string& input, Settings settings) {
  return with_input(std::move(name), "total", input, std::move(settings));
}

Node pair(std::string name, const std::string& first, const std::string& second) {
  return with_input(std::move(name), "pair", Value::List{first, second}, {});
}

Node keep(std::string name, const std::string& input, const std::string& path) {
  return with_input(std::move(name), "keep", input, {{"path", path}});
}

void Meeting::arrive() {
  const std::scoped_lock lock(mutex_);
  --missing_;
  arrived_.notify_all();
}

bool Meeting::wait() {
  std::unique_lock lock(mutex_);
  return arrived_.wait_for(lock, std::chrono::seconds(20), [&] { return missing_ <= 0; });
}

EngineTest::EngineTest() {
  std::string pattern = std::filesystem::temp_directory_path() / "sluice-XXXXXX";
  folder = std::filesystem::canonical(mkdtemp(pattern.data()));
  running_test = this;
}

EngineTest::~EngineTest() {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

std::filesystem::path EngineTest::file(const std::string& name, const std::string& contents) const {
  std::ofstream(folder / name) << contents;
  return folder / name;
}

void EngineTest::record(std::vector<std::string>& log, std::string entry) {
  const std::scoped_lock lock(mutex_);
  log.push_back(std::move(entry));
}

std::string EngineTest::executed(const Graph& graph, const RunOptions& options) {
  std::vector<std::string> names;
  const Report report = engine.run(graph, options);
  for (const NodeReport& node : report.nodes) names.insert(names.end(), node.executions, node.name);
  return fmt::to_string(fmt::join(names, " "));
}

std::string EngineTest::result(const Graph& graph, const std::string& node,
                               const RunOptions& options) {
  return show(*engine.compute(graph, node, options));
}

std::string EngineTest::error(const Graph& graph, const RunOptions& options) {
  try {
    engine.run(graph, options);
  } catch (const Error& failure) {
    return failure.what();
  }
  return "no error";
}

}  // namespace sluice::testing
