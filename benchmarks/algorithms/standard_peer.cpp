#include "workload.hpp"

#include <algorithm>
#include <execution>
#include <numeric>

namespace sluice::bench {

Jobs standard_jobs(Workload& work) {
  using std::execution::par;
  const Id n = work.size;
  const auto* random = work.random.read(cpu());
  const auto* reals = work.reals.read(cpu());
  const auto* runs = work.runs.read(cpu());
  const auto* places = work.permutation.read(cpu());
  auto* keys = work.keys.write(cpu());
  auto* wide_keys = work.wide_keys.write(cpu());
  auto* real_keys = work.real_keys.write(cpu());
  auto* out = work.out.write(cpu());
  return {
      {"fill", [=] { std::fill_n(par, out, n, 7); }},
      {"copy", [=] { std::copy_n(par, random, n, out); }},
      {"for-each",
       [=] { std::for_each_n(par, out, n, [](auto& value) { value = Scale{}(value); }); }},
      {"transform", [=] { std::transform(par, random, random + n, out, Scale{}); }},
      {"transform two", [=] { std::transform(par, random, random + n, runs, out, std::plus<>{}); }},
      {"gather",
       [=] { std::transform(par, places, places + n, out, [=](Id i) { return random[i]; }); }},
      {"reduce", [=] { keep(std::reduce(par, reals, reals + n)); }},
      {"min-max", [=] { keep(std::minmax_element(par, reals, reals + n)); }},
      {"any", [=] { keep(std::any_of(par, reals, reals + n, IsHuge{})); }},
      {"is-sorted", [=] { keep(std::is_sorted(par, runs, runs + n)); }},
      {"inclusive scan", [=] { std::inclusive_scan(par, random, random + n, out); }},
      {"exclusive scan", [=] { std::exclusive_scan(par, random, random + n, out, 0U); }},
      {"copy-if", [=] { std::copy_if(par, random, random + n, out, IsOdd{}); }},
      {"unique", [=] { std::unique_copy(par, runs, runs + n, out); }},
      {"sort uint32", [=] { std::stable_sort(par, keys, keys + n); }},
      {"sort uint64", [=] { std::stable_sort(par, wide_keys, wide_keys + n); }},
      {"sort float32", [=] { std::stable_sort(par, real_keys, real_keys + n); }},
      {"sort by comparison", [=] { std::stable_sort(par, keys, keys + n, ByLowBits{}); }},
  };
}

}  // namespace sluice::bench
