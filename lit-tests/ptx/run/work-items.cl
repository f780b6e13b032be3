// RUN: %clang-cl -cl-std=CL2.0 %s -o %t.bc
// RUN: %cuda-vs-opencl %t.bc where --global 4,6,2 --local 2,3,1 'u64[48]' u32=1 \
// RUN:   + reverse --global 8 --local 4 'u32[8]=1..' 'in:u32[]=10,20' 'local[16]' 'local[16]' | FileCheck %s
// CHECK: where.0: 326203000000 326203000101
// CHECK: reverse.0: 120 90 60 30 240 210 180 150

kernel void where(global ulong *out, uint axis) {
  size_t digits[] = {get_work_dim(),       get_global_size(2),   get_global_size(axis), get_num_groups(0),
                     get_global_offset(0), get_local_size(axis), get_group_id(2),       get_group_id(axis),
                     get_local_id(axis),   get_local_linear_id(), get_global_id(axis),  get_global_id(0)};
  ulong all = 0;
  for (int at = 0; at < 12; at++) all = all * 10 + digits[at];
  out[get_global_linear_id()] = all;
}

kernel void reverse(global uint *values, constant uint *factors, local uint *first, local uint *second) {
  local uint copied[4];
  size_t own = get_local_id(0);
  event_t copy = async_work_group_copy(copied, values + get_group_id(0) * 4, 4, 0);
  wait_group_events(1, &copy);
  first[own] = copied[own] * factors[0];
  second[own] = copied[own] * factors[1];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  values[get_global_id(0)] = first[3 - own] + second[3 - own];
}
