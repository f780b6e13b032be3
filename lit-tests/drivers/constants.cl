// Constant memory: tables of structs, vectors, strings and pointers, and a constant argument.
// RUN: %clang-cl -cl-std=CL1.2 -O0 %s -o %t.O0.bc
// RUN: %clang-cl -cl-std=CL1.2 -O2 %s -o %t.O2.bc
// DEFINE: %{launch} = look_up --global 3 'in:i32[]=1000,2000,3000' 'i32[12]' 'f32[3]'
// RUN: %drivers %t.O0.bc %{launch} | FileCheck %s --match-full-lines
// RUN: %drivers %t.O2.bc %{launch} | FileCheck %s --match-full-lines

typedef struct {
  uchar small;
  int3 vector;
  float weight;
} Row;

constant Row rows[] = {{200, (int3)(1, 2, 3), 0.5f}, {0}, {7, (int3)(-4, -5, -6), -8.25f}};
constant char word[] = "spirv";
constant char *constant suffixes[] = {word + 4, word, word + 2};

kernel void look_up(constant int *offsets, global int4 *out, global float *weights) {
  size_t i = get_global_id(0);
  const int in_private[] = {11, 22, 33};
  out[i] = (int4)(rows[i].small + offsets[i], rows[i].vector.z, *suffixes[i], in_private[2 - i]);
  weights[i] = rows[i].weight;
}

// CHECK: look_up.1: 1200 3 118 33 2000 0 115 22 3007 -6 105 11
// CHECK: look_up.2: 0.5 0 -8.25
