// Past the third dimension an id is 0 and a size is 1, whether the dimension is constant or not.
// RUN: %clang-cl -cl-std=CL1.2 -O0 %s -o %t.bc
// RUN: %drivers %t.bc ask --global 6 'i32[]=0,7' 'i32[5]' | FileCheck %s

kernel void ask(global int *dimension, global int *out) {
  if (get_global_id(dimension[0]) != 5)
    return;
  out[0] = get_global_size(dimension[0]);
  out[1] = get_global_size(dimension[1]);
  out[2] = get_global_id(dimension[1]);
  out[3] = get_num_groups(3);
  out[4] = get_work_dim();
}

// CHECK: ask.1: 6 1 0 1 1
