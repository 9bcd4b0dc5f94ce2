#pragma once

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/cuda/launch.hpp>

namespace sluice::on_cuda {

/// As many values as one load instruction brings.
template <class T>
struct alignas(16) Packet {
  static constexpr int size = 16 / sizeof(T);
  T values[size];
};

/// The loads that a thread has in flight.
inline constexpr int packets_per_turn = 4;

/// How many blocks stream_values wants: as many as the GPU holds at once, unless the array is
/// small, or so large that a block would see 2^31 values.
template <class T, class Function>
Id streaming_blocks(Id size, Function* kernel) {
  int gpu = 0;
  int processors = 0;
  int per_processor = 0;
  check(cudaGetDevice(&gpu), "finding the GPU");
  check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, gpu),
        "describing the GPU");
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_processor, kernel, block_threads, 0),
        "describing a kernel");
  const Id turns = size / (block_threads * packets_per_turn * Packet<T>::size) + 1;
  return std::min(turns, std::max<Id>(processors * per_processor, (size >> 31) + 1));
}

/// Called by every thread of a kernel, it hands each counted value to `visit` in one of them.
/// Going `backwards` after a pass forwards begins with what the GPU's cache still holds.
template <bool backwards, class T, class Visit>
__device__ __forceinline__ void stream_values(const T* values, Id size, const Word* counted,
                                              Visit visit) {
  constexpr int per_packet = Packet<T>::size;
  constexpr int per_turn = block_threads * packets_per_turn;
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(values) % sizeof(Packet<T>) == 0;
  const Id turns = is_aligned ? size / (per_turn * per_packet) : 0;
  for (Id turn = blockIdx.x; turn < turns; turn += gridDim.x) {
    const Id first = (backwards ? turns - 1 - turn : turn) * per_turn + threadIdx.x;
    Packet<T> packets[packets_per_turn];
#pragma unroll
    for (int load = 0; load < packets_per_turn; ++load) {
      packets[load] = reinterpret_cast<const Packet<T>*>(values)[first + load * block_threads];
    }
#pragma unroll
    for (int load = 0; load < packets_per_turn; ++load) {
      const Id item = (first + load * block_threads) * per_packet;
      const auto wanted = counted ? static_cast<unsigned>(counted[item >> 6] >> (item & 63)) : ~0U;
#pragma unroll
      for (int place = 0; place < per_packet; ++place) {
        if ((wanted >> place & 1) != 0) visit(packets[load].values[place]);
      }
    }
  }
  const Id threads = Id{gridDim.x} * block_threads;
  for (Id item = turns * per_turn * per_packet + thread_index(); item < size; item += threads) {
    if (!counted || test_bit(counted, item)) visit(values[item]);
  }
}

}  // namespace sluice::on_cuda
