// Each block sums its share of the values, by a strided loop and then a tree.
#define BLOCK 256

__attribute__((reqd_work_group_size(BLOCK, 1, 1)))
kernel void reduce(global const float *values, global float *sums, uint n) {
  local float partial[BLOCK];
  uint thread = get_local_id(0), threads = get_num_groups(0) * BLOCK;
  float sum = 0;
  for (uint i = get_global_id(0); i < n; i += threads) sum += values[i];
  partial[thread] = sum;
  for (uint step = BLOCK / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (thread < step) partial[thread] += partial[thread + step];
  }
  if (thread == 0) sums[get_group_id(0)] = partial[0];
}
