#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_TBB

#include "workload.hpp"

#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/gather.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/logical.h>
#include <thrust/merge.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

namespace sluice::bench {

Jobs thrust_jobs(Workload& work) {
  const auto par = thrust::device;
  const Id n = work.size;
  const auto* random = work.random.read(cpu());
  const auto* reals = work.reals.read(cpu());
  const auto* runs = work.runs.read(cpu());
  const auto* places = work.permutation.read(cpu());
  const auto* flags = work.flags.read(cpu());
  const auto* left = work.left.read(cpu());
  const auto* right = work.right.read(cpu());
  auto* keys = work.keys.write(cpu());
  auto* wide_keys = work.wide_keys.write(cpu());
  auto* real_keys = work.real_keys.write(cpu());
  auto* out = work.out.write(cpu());
  auto* second_out = work.second_out.write(cpu());
  auto* wide_out = work.wide_out.write(cpu());
  return {
      {"fill", [=] { thrust::fill_n(par, out, n, 7); }},
      {"copy", [=] { thrust::copy_n(par, random, n, out); }},
      {"for-each",
       [=] { thrust::for_each_n(par, thrust::counting_iterator<Id>(0), n, ScaleInPlace{out}); }},
      {"transform", [=] { thrust::transform(par, random, random + n, out, Scale{}); }},
      {"transform two",
       [=] { thrust::transform(par, random, random + n, runs, out, std::plus<>{}); }},
      {"gather", [=] { thrust::gather(par, places, places + n, random, out); }},
      {"scatter", [=] { thrust::scatter(par, random, random + n, places, out); }},
      {"reduce", [=] { keep(thrust::reduce(par, reals, reals + n)); }},
      {"min-max", [=] { keep(thrust::minmax_element(par, reals, reals + n)); }},
      {"any", [=] { keep(thrust::any_of(par, reals, reals + n, IsHuge{})); }},
      {"is-sorted", [=] { keep(thrust::is_sorted(par, runs, runs + n)); }},
      {"inclusive scan", [=] { thrust::inclusive_scan(par, random, random + n, out); }},
      {"exclusive scan", [=] { thrust::exclusive_scan(par, random, random + n, out); }},
      {"inclusive scan by key",
       [=] { thrust::inclusive_scan_by_key(par, runs, runs + n, random, out); }},
      {"exclusive scan by key",
       [=] { thrust::exclusive_scan_by_key(par, runs, runs + n, random, out); }},
      {"reduce by key",
       [=] { thrust::reduce_by_key(par, runs, runs + n, random, out, second_out); }},
      {"run-length encode",
       [=] {
         thrust::reduce_by_key(par, runs, runs + n, thrust::constant_iterator<Id>(1), out,
                               wide_out);
       }},
      {"copy-if", [=] { thrust::copy_if(par, random, random + n, out, IsOdd{}); }},
      {"copy-flagged", [=] { thrust::copy_if(par, random, random + n, flags, out, IsOdd{}); }},
      {"unique", [=] { thrust::unique_copy(par, runs, runs + n, out); }},
      {"sort uint32", [=] { thrust::stable_sort(par, keys, keys + n); }},
      {"sort uint64", [=] { thrust::stable_sort(par, wide_keys, wide_keys + n); }},
      {"sort float32", [=] { thrust::stable_sort(par, real_keys, real_keys + n); }},
      {"sort by key", [=] { thrust::stable_sort_by_key(par, keys, keys + n, out); }},
      {"sort by comparison", [=] { thrust::stable_sort(par, keys, keys + n, ByLowBits{}); }},
      {"merge by key",
       [=] {
         thrust::merge_by_key(par, left, left + n / 2, right, right + n / 2, left, right, out,
                              second_out);
       }},
      {"lower bounds",
       [=] {
         thrust::lower_bound(par, runs, runs + n, places, places + n / values_per_query, wide_out);
       }},
  };
}

}  // namespace sluice::bench
