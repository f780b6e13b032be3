// A tree reduction: barriers in a loop, over local memory that the host sizes.
// RUN: %clang-cl -cl-std=CL1.2 -O0 %s -o %t.O0.bc
// RUN: %clang-cl -cl-std=CL1.2 -O2 %s -o %t.O2.bc
// DEFINE: %{launch} = sum --global 256 --local 64 'in:u32[256]=1..' 'local[256]' 'u32[4]'
// RUN: %drivers %t.O0.bc %{launch} | FileCheck %s --match-full-lines
// RUN: %drivers %t.O2.bc %{launch} | FileCheck %s --match-full-lines

kernel void sum(global const uint *in, local uint *partial, global uint *out) {
  size_t me = get_local_id(0);
  partial[me] = in[get_global_id(0)];
  for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < stride)
      partial[me] += partial[me + stride];
  }
  if (me == 0)
    out[get_group_id(0)] = partial[0];
}

// CHECK: sum.2: 2080 6176 10272 14368
