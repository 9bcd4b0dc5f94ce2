#pragma once

#include <sluice/dataflow/engine.hpp>
#include <sluice/dataflow/node_type.hpp>

#include <gmock/gmock.h>

#include <condition_variable>
#include <filesystem>
#include <map>
#include <mutex>

// The engine is tested on nodes of the tests' own, which tell what is asked of them:
//
//   load   reads `path`, which holds `contents` as `dataset` takes them.
//   add    adds `amount` to its field, on any device. With `activates`, it makes that field the
//          active one; with `drops_cell_fields`, it does that. Without an amount, it adds the
//          highest value in all blocks.
//   total  a table with the sum of its field.
//   pair   joins its inputs as blocks.
//   keep   a sink, which puts what it took under its `path` in EngineTest::kept.
//
// `add` and `keep` call the function that EngineTest::hooks has under their `hook`.

namespace sluice::testing {

/// An image with `points` points, and fields that are constant: "a=1 b*=2 cell:c=3", where the star
/// marks the active one.
Dataset dataset(const std::string& contents, Id points = 1);

/// The other way, with blocks as "(name: a=1)(other: a=2)", and a table as "total=3".
std::string show(const Data& data);

Node load(std::string name, const std::filesystem::path& path);
Node supply(std::string name, Block data);
Node supply(std::string name, const std::string& contents, Id points = 1);
Node add(std::string name, const std::string& input, Settings settings = {{"amount", 1}});
Node total(std::string name, const std::string& input, Settings settings = {});
Node pair(std::string name, const std::string& first, const std::string& second);
Node keep(std::string name, const std::string& input, const std::string& path = "kept");

/// Lets threads wait for each other, but not for ever.
class Meeting {
 public:
  explicit Meeting(int expected) : missing_(expected) {}
  void arrive();
  /// Whether everyone came.
  bool wait();
  bool arrive_and_wait() { return arrive(), wait(); }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  int missing_;
};

class EngineTest : public ::testing::Test {
 public:
  EngineTest();
  ~EngineTest() override;

  std::filesystem::path file(const std::string& name, const std::string& contents) const;
  void record(std::vector<std::string>& log, std::string entry);

  /// Runs the graph, and returns the names of the nodes that executed, as in "a b".
  std::string executed(const Graph& graph, const RunOptions& options = {});
  std::string result(const Graph& graph, const std::string& node, const RunOptions& options = {});
  /// The message of the Error that a run ends with.
  std::string error(const Graph& graph, const RunOptions& options = {});

  std::filesystem::path folder;
  Engine engine;
  std::map<std::string, std::function<void(const Dataset&, const Device&)>> hooks;
  /// What each `load` read, and what each `add` gave.
  std::vector<std::string> loaded;
  std::vector<std::string> added;
  std::map<std::string, std::vector<std::string>> kept;

 private:
  std::mutex mutex_;
};

}  // namespace sluice::testing
