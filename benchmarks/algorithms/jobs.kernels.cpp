#include <sluice/algorithms/bounds.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/merge.hpp>
#include <sluice/algorithms/queries.hpp>
#include <sluice/algorithms/reduce_by_key.hpp>
#include <sluice/algorithms/scan.hpp>
#include <sluice/algorithms/scan_by_key.hpp>
#include <sluice/algorithms/select.hpp>
#include <sluice/algorithms/sort.hpp>

#include "workload.hpp"

namespace sluice::SLUICE_DEVICE {
namespace {

using namespace bench;

Jobs jobs(Workload& work) {
  return {
      {"fill", [&] { fill(work.out, 7); }},
      {"copy", [&] { keep(copy(work.random)); }},
      {"for-each", [&] { for_each("scale", work.size, ScaleInPlace{write(work.out)}); }},
      {"transform", [&] { keep(transform(work.random, Scale{})); }},
      {"transform two", [&] { keep(transform(work.random, work.runs, std::plus<>{})); }},
      {"gather", [&] { keep(gather(work.random, work.permutation)); }},
      {"scatter", [&] { scatter(work.random, work.permutation, work.out); }},
      {"reduce", [&] { keep(reduce(work.reals, 0.0F)); }},
      {"min-max", [&] { keep(min_max(work.reals)); }},
      {"any", [&] { keep(any_of(work.reals, IsHuge{})); }},
      {"is-sorted", [&] { keep(is_sorted(work.runs)); }},
      {"inclusive scan", [&] { keep(scan_inclusive(work.random, work.out)); }},
      {"exclusive scan", [&] { keep(scan_exclusive(work.random, work.out)); }},
      {"inclusive scan by key", [&] { scan_inclusive_by_key(work.runs, work.random, work.out); }},
      {"exclusive scan by key", [&] { scan_exclusive_by_key(work.runs, work.random, work.out); }},
      {"reduce by key", [&] { keep(reduce_by_key(work.runs, work.random)); }},
      {"run-length encode", [&] { keep(run_length_encode(work.runs)); }},
      {"copy-if", [&] { keep(copy_if(work.random, IsOdd{})); }},
      {"copy-flagged", [&] { keep(copy_flagged(work.random, work.flags)); }},
      {"unique", [&] { keep(unique(work.runs)); }},
      {"sort uint32", [&] { sort(work.keys); }},
      {"sort uint64", [&] { sort(work.wide_keys); }},
      {"sort float32", [&] { sort(work.real_keys); }},
      {"sort by key", [&] { sort_by_key(work.keys, work.out); }},
      {"sort by comparison", [&] { sort(work.keys, ByLowBits{}); }},
      {"merge by key",
       [&] { keep(merge_by_key(Keyed{work.left, work.left}, Keyed{work.right, work.right})); }},
      {"lower bounds",
       [&] {
         keep(
             lower_bounds(work.runs, sub_range(work.permutation, 0, work.size / values_per_query)));
       }},
  };
}

SLUICE_IMPLEMENT(sluice_jobs_on, jobs);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
