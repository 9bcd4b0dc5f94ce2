// CUB at its quickest: 32-bit sizes, scratch memory made beforehand, and results left on the GPU.

#include <sluice/algorithms/error.hpp>

#include "workload.hpp"

#include <cub/cub.cuh>

namespace sluice::bench {
namespace {

/// Completes CUB's arguments with scratch memory and the stream that Sluice waits for.
#define CUB_JOB(function, ...)                                                     \
  [=]() mutable {                                                                  \
    std::size_t bytes = scratch.size();                                            \
    require_success(cub::function(room, bytes, __VA_ARGS__, cudaStreamPerThread)); \
  }

void require_success(cudaError_t status) {
  if (status != cudaSuccess) throw Error(cudaGetErrorString(status));
}

}  // namespace

Jobs cub_jobs(Workload& work, const Device& device) {
  const int n = static_cast<int>(work.size);
  const auto* random = work.random.read(device);
  const auto* reals = work.reals.read(device);
  const auto* runs = work.runs.read(device);
  const auto* flags = work.flags.read(device);
  const auto* left = work.left.read(device);
  const auto* right = work.right.read(device);
  auto* out = work.out.write(device);
  auto* second_out = work.second_out.write(device);
  auto* wide_out = work.wide_out.write(device);
  auto* keys = work.keys.write(device);
  auto* count = reinterpret_cast<int*>(keys);
  auto* spare_reals = reinterpret_cast<float*>(second_out);
  cub::DoubleBuffer both_keys(keys, second_out);
  cub::DoubleBuffer both_wide(work.wide_keys.write(device),
                              reinterpret_cast<std::uint64_t*>(wide_out));
  cub::DoubleBuffer both_reals(work.real_keys.write(device), spare_reals);
  cub::DoubleBuffer both_values(out, reinterpret_cast<std::uint32_t*>(wide_out));
  Array<std::byte> scratch(8 * work.size + (1 << 20));
  void* room = scratch.write(device);
  const ::cuda::std::plus<> plus;
  const ::cuda::std::equal_to<> equal;
  const auto transform = [=](auto inputs, auto function) {
    return [=] {
      require_success(
          cub::DeviceTransform::Transform(inputs, out, n, function, cudaStreamPerThread));
    };
  };
  return {
      {"copy", transform(random, ::cuda::std::identity{})},
      {"for-each", CUB_JOB(DeviceFor::Bulk, n, ScaleInPlace{out})},
      {"transform", transform(random, Scale{})},
      {"transform two", transform(::cuda::std::tuple(random, runs), plus)},
      {"reduce", CUB_JOB(DeviceReduce::Sum, reals, spare_reals, n)},
      {"min-max", CUB_JOB(DeviceReduce::Min, reals, spare_reals, n)},
      {"inclusive scan", CUB_JOB(DeviceScan::InclusiveSum, random, out, n)},
      {"exclusive scan", CUB_JOB(DeviceScan::ExclusiveSum, random, out, n)},
      {"inclusive scan by key",
       CUB_JOB(DeviceScan::InclusiveSumByKey, runs, random, out, n, equal)},
      {"exclusive scan by key",
       CUB_JOB(DeviceScan::ExclusiveSumByKey, runs, random, out, n, equal)},
      {"reduce by key",
       CUB_JOB(DeviceReduce::ReduceByKey, runs, out, random, second_out, count, plus, n)},
      {"run-length encode", CUB_JOB(DeviceRunLengthEncode::Encode, runs, out, wide_out, count, n)},
      {"copy-if", CUB_JOB(DeviceSelect::If, random, out, count, n, IsOdd{})},
      {"copy-flagged", CUB_JOB(DeviceSelect::Flagged, random, flags, out, count, n)},
      {"unique", CUB_JOB(DeviceSelect::Unique, runs, out, count, n)},
      {"sort uint32", CUB_JOB(DeviceRadixSort::SortKeys, both_keys, n, 0, 32)},
      {"sort uint64", CUB_JOB(DeviceRadixSort::SortKeys, both_wide, n, 0, 64)},
      {"sort float32", CUB_JOB(DeviceRadixSort::SortKeys, both_reals, n, 0, 32)},
      {"sort by key", CUB_JOB(DeviceRadixSort::SortPairs, both_keys, both_values, n, 0, 32)},
      {"sort by comparison", CUB_JOB(DeviceMergeSort::StableSortKeys, keys, n, ByLowBits{})},
      {"merge by key", CUB_JOB(DeviceMerge::MergePairs, left, left, n / 2, right, right, n / 2, out,
                               second_out, ::cuda::std::less<>{})},
  };
}

}  // namespace sluice::bench
