// Each work-group has its own copy of a local array, and transposes a tile through it.
// RUN: %clang-cl -cl-std=CL1.2 -O0 %s -o %t.O0.bc
// RUN: %clang-cl -cl-std=CL1.2 -O2 %s -o %t.O2.bc
// DEFINE: %{launch} = transpose --global 3,6 --local 3,3 'i16[18]=-4..'
// RUN: %drivers %t.O0.bc %{launch} | FileCheck %s --match-full-lines
// RUN: %drivers %t.O2.bc %{launch} | FileCheck %s --match-full-lines

kernel void transpose(global short *tiles) {
  local short tile[3][3];
  size_t x = get_local_id(0), y = get_local_id(1), i = 3 * get_global_id(1) + x;
  tile[y][x] = tiles[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  tiles[i] = tile[x][y];
}

// CHECK: transpose.0: -4 -1 2 -3 0 3 -2 1 4 5 8 11 6 9 12 7 10 13
