// CUDA's threads, as the host's. Blocks run one after another, so a shared variable can be a static one.

#include <algorithm>
#include <barrier>
#include <cfenv>
#include <deque>
#include <limits>
#include <string>
#include <thread>
#include <vector>

#include <vector_types.h>

#undef __shared__
#define __shared__ static

thread_local uint3 threadIdx, blockIdx;
uint3 blockDim, gridDim;

// Threads that wait for one another: a block or a warp.
struct Team {
  std::barrier<> barrier;
  std::vector<uint64_t> values;

  explicit Team(unsigned size) : barrier(size), values(size) {}

  std::vector<uint64_t> gather(unsigned member, uint64_t value) {
    values[member] = value;
    barrier.arrive_and_wait();
    auto all = values;
    barrier.arrive_and_wait();
    return all;
  }
};

thread_local Team *own_block, *own_warp;

// The value that each thread gives.
auto of_block(uint64_t value) { return own_block->gather(threadIdx.x, value); }
auto of_warp(uint64_t value) { return own_warp->gather(threadIdx.x % 32, value); }

void __syncthreads() { own_block->barrier.arrive_and_wait(); }
void __syncwarp() { own_warp->barrier.arrive_and_wait(); }

// Has the processor compute in a rounding mode.
template <class Compute> auto in_mode(int mode, Compute compute) {
  fesetround(mode);
  volatile auto result = compute();
  fesetround(FE_TONEAREST);
  return result;
}

void test();

int main(int, char **arguments) {
  gridDim = {unsigned(std::stoi(arguments[1])), 1, 1}, blockDim = {unsigned(std::stoi(arguments[2])), 1, 1};
  for (unsigned index = 0; index < gridDim.x; index++) {
    Team block(blockDim.x);
    std::deque<Team> warps;
    for (unsigned first = 0; first < blockDim.x; first += 32) warps.emplace_back(std::min(32u, blockDim.x - first));
    std::vector<std::jthread> threads;
    for (unsigned x = 0; x < blockDim.x; x++)
      threads.emplace_back([&, x] {
        blockIdx = {index, 0, 0}, threadIdx = {x, 0, 0}, own_block = &block, own_warp = &warps[x / 32];
        test();
      });
  }
}
