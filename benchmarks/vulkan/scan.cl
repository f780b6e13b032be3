// The inclusive prefix sums within each block, by doubling the distance.
#define BLOCK 256

__attribute__((reqd_work_group_size(BLOCK, 1, 1)))
kernel void scan(global const uint *values, global uint *sums) {
  local uint partial[BLOCK];
  uint thread = get_local_id(0), i = get_global_id(0), sum = values[i];
  for (uint step = 1; step < BLOCK; step *= 2) {
    partial[thread] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (thread >= step) sum += partial[thread - step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  sums[i] = sum;
}
