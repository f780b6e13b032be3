// Orders and scopes that are known only at run time, and a compare-and-exchange on shared and float values.
// RUN: %clang-cl -cl-std=CL2.0 -O0 %s -o %t.bc
// RUN: %drivers %t.bc update 'i32[]=5,2' 'i32[]=10,0' 'f32[]=1.5' 'i32[8]' | FileCheck %s

kernel void update(global int *how, global atomic_int *i, global atomic_float *f, global int *out) {
  memory_order order = how[0];
  memory_scope scope = how[1];
  out[0] = atomic_fetch_add_explicit(i, 5, order, scope);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, scope);
  out[1] = atomic_compare_exchange_strong(i, &out[2], 1);
  out[3] = atomic_compare_exchange_strong_explicit(i, &out[2], 7, order, order, scope);
  float expected = 1.5f;
  out[4] = atomic_compare_exchange_strong(f, &expected, -0.5f);
  global atomic_flag *flag = (global atomic_flag *)&i[1];
  out[5] = atomic_flag_test_and_set(flag);
  out[6] = atomic_flag_test_and_set(flag);
  atomic_flag_clear(flag);
  out[7] = atomic_load(f) * 4;
}

// CHECK: update.1: 7 0
// CHECK: update.3: 10 0 15 1 1 0 1 -2
