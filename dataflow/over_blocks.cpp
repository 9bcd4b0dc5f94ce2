#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/monitor.hpp>
#include <sluice/dataflow/block_fields.hpp>
#include <sluice/dataflow/field_requests.hpp>
#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/over_blocks.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <exception>

namespace sluice::detail {
namespace {

/// Below this many points, a block's own kernels are too short to keep the threads busy.
constexpr Id small_block = Id{1} << 18;

/// For blocks that run side by side, whose kernels say nothing of the node's progress.
class QuietMonitor final : public Monitor {
 public:
  explicit QuietMonitor(Monitor& outer) : outer_(outer) {}

  bool cancelled() const override { return outer_.cancelled(); }
  void uploaded(std::size_t bytes) override { outer_.uploaded(bytes); }
  void downloaded(std::size_t bytes) override { outer_.downloaded(bytes); }

 private:
  Monitor& outer_;
};

/// Copies a tree's names and shape, and pairs each of its leaves with its place in the copy.
void copy_shape(const Block& from, Block& to,
                std::vector<std::pair<const Block*, Block*>>& leaves) {
  to.name = from.name;
  if (from.dataset) leaves.emplace_back(&from, &to);
  to.children.resize(from.children.size());
  for (std::size_t i = 0; i < from.children.size(); ++i) {
    copy_shape(from.children[i], to.children[i], leaves);
  }
}

class Application {
 public:
  explicit Application(const FilterCall& call)
      : call_(call),
        type_(*call.planned.type),
        fields_(call.planned, call.input.leaves(), call.wanted, call.may_lack_fields,
                call.share == Share::some_blocks),
        options_(fields_.options()) {
    std::vector<std::pair<const Block*, Block*>> leaves;
    copy_shape(call.input, output_, leaves);
    Id left_out = 0;
    for (const auto& [from, to] : leaves) {
      if (fields_.has_field(*from->dataset)) {
        blocks_.push_back(&*from->dataset);
        places_.push_back(to);
      } else if (from->dataset->point_count() > 0) {
        ++left_out;
      }
    }
    if (left_out > 0 && call.share == Share::everything) {
      call.note(fmt::format("left out {} of {} blocks, which have no field {}", left_out,
                            leaves.size(), in_quotes(fields_.field())));
    }
  }

  Block map() {
    settle();
    for_each_block([&](std::size_t i) {
      std::any options = options_;
      fields_.narrow_carry(options, *blocks_[i]);
      places_[i]->dataset = type_.map(*blocks_[i], options, call_.device);
      check_default_survives(*blocks_[i], *places_[i]->dataset);
    });
    if (call_.share == Share::everything) explain_if_empty();
    return std::move(output_);
  }

  Table tabulate() {
    if (blocks_.empty() && call_.share != Share::everything) return {};
    if (!type_.combine || blocks_.size() < 2)
      return type_.tabulate(blocks_, options_, call_.device);
    settle();
    std::vector<Table> tables(blocks_.size());
    for_each_block([&](std::size_t i) {
      tables[i] = type_.tabulate({&blocks_[i], 1}, options_, call_.device);
    });
    for (std::size_t i = 1; i < tables.size(); ++i) tables[0] = type_.combine(tables[0], tables[i]);
    return tables[0];
  }

  Summary summarise() const {
    std::vector<Summary> summaries(blocks_.size());
    for_each_block([&](std::size_t i) {
      summaries[i] = type_.summarise(*blocks_[i], options_, call_.device);
    });
    Summary whole;
    for (const Summary& summary : summaries) include_summary(whole, summary);
    return whole;
  }

 private:
  /// A filter finds the defaults of a single block by itself.
  void settle() {
    if (!type_.settle || blocks_.size() < 2 || call_.share != Share::everything) return;
    type_.settle(options_, summarise());
  }

  void for_each_block(FunctionRef<void(std::size_t)> work) const {
    if (blocks_.size() == 1) return work(0);
    std::vector<std::size_t> small;
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      if (&call_.device == &cpu() && blocks_[i]->point_count() < small_block) {
        small.push_back(i);
      } else {
        work_on(i, work);
      }
    }
    // The first block to fail is the one to report, whichever thread gets there first.
    std::vector<std::exception_ptr> failures(small.size());
    QuietMonitor quiet(current_monitor());
    for_each_chunk({"blocks", 1}, std::ssize(small), [&](Id begin, Id end) {
      const MonitorScope scope(quiet);
      try {
        for (Id i = begin; i < end; ++i) work_on(small[i], work);
      } catch (...) {
        failures[begin] = std::current_exception();
      }
    });
    for (const std::exception_ptr& failure : failures) {
      if (failure) std::rethrow_exception(failure);
    }
  }

  void work_on(std::size_t i, FunctionRef<void(std::size_t)> work) const {
    check_cancelled();
    try {
      work(i);
    } catch (const Cancelled&) {
      throw;
    } catch (const OutOfMemory&) {
      throw;
    } catch (const Error& error) {
      const std::string& name = places_[i]->name;
      throw Error(fmt::format("in the block {}: {}",
                              name.empty() ? std::to_string(i) : in_quotes(name), error.what()));
    }
  }

  /// Fields were left out on the strength of the active one being the default downstream.
  void check_default_survives(const Dataset& input, const Dataset& output) const {
    if (wants_default_field(call_.wanted) && has_active_scalars(input) &&
        !has_active_scalars(output) && !carry_of(call_.planned).names) {
      throw NeedsEveryField{};
    }
  }

  void explain_if_empty() const {
    const auto has_points = [](const Dataset* block) { return block->point_count() > 0; };
    if (type_.explain_empty && std::ranges::none_of(output_.leaves(), has_points) &&
        std::ranges::any_of(blocks_, has_points)) {
      call_.note("the result is empty: " + type_.explain_empty(blocks_, options_, call_.device));
    }
  }

  const FilterCall& call_;
  const NodeType& type_;
  BlockFields fields_;
  std::any options_;
  Block output_;
  /// The blocks that have the field, and where each one's result goes.
  std::vector<const Dataset*> blocks_;
  std::vector<Block*> places_;
};

}  // namespace

Data apply_over_blocks(const FilterCall& call) {
  Application application(call);
  if (call.planned.type->map) return application.map();
  return application.tabulate();
}

Summary summarise_blocks(const FilterCall& call) {
  return Application(call).summarise();
}

void include_summary(Summary& whole, const Summary& part) {
  whole.resize(std::max(whole.size(), part.size()));
  for (std::size_t i = 0; i < part.size(); ++i) whole[i].include(part[i]);
}

void check_fields(const FilterCall& call) {
  const Application checked(call);
}

}  // namespace sluice::detail
