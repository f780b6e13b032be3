// Each work-item of a three-dimensional launch knows its place.
// RUN: %clang-cl -cl-std=CL1.2 -O0 %s -o %t.O0.bc
// RUN: %clang-cl -cl-std=CL1.2 -O2 %s -o %t.O2.bc
// DEFINE: %{launch} = place --global 4,2,2 --local 2,1,2 'u32[16]' 'u32[16]' 'u64[10]'
// RUN: %drivers %t.O0.bc %{launch} | FileCheck %s --match-full-lines
// RUN: %drivers %t.O2.bc %{launch} | FileCheck %s --match-full-lines

kernel void place(global uint *in_group, global uint *group, global ulong *sizes) {
  size_t i = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
  in_group[i] = 100 * get_local_id(2) + 10 * get_local_id(1) + get_local_id(0);
  group[i] = 100 * get_group_id(2) + 10 * get_group_id(1) + get_group_id(0);
  if (i != 0)
    return;
  sizes[0] = get_work_dim();
  for (uint dimension = 0; dimension < 3; dimension++) {
    sizes[1 + dimension] = get_global_size(dimension);
    sizes[4 + dimension] = get_local_size(dimension);
    sizes[7 + dimension] = get_num_groups(dimension);
  }
}

// CHECK: place.0: 0 1 0 1 0 1 0 1 100 101 100 101 100 101 100 101
// CHECK: place.1: 0 0 1 1 10 10 11 11 0 0 1 1 10 10 11 11
// CHECK: place.2: 3 4 2 2 2 1 2 2 2 1
