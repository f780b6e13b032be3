// RUN: %clang-cl -O1 %s -o %t.bc
// RUN: %clang-cl -O0 %s -o %t.O0.bc
// DEFINE: %{launches} = two_entries --global 4 'i32[4]' + far_exits --global 4 'i32[4]' \
// DEFINE:   + rejoin --global 4 --local 4 'i32[4]'
// RUN: %drivers %t.bc %{launches} | FileCheck %s
// RUN: %lavapipe %t.O0.bc %{launches} | FileCheck %s

// CHECK: two_entries.0: 62 63 62 63
kernel void two_entries(global int *out) {
  int n = get_global_id(0);
  if (n & 1) goto odd;
even:
  n += 1;
odd:
  n *= 2;
  if (n < 31) goto even;
  out[get_global_id(0)] = n + (get_global_id(0) & 1);
}

// CHECK: far_exits.0: -1 111 112 113
kernel void far_exits(global int *out) {
  int t = get_global_id(0), found = -1;
  for (int i = 1; i < 4; i++)
    for (int j = 1; j < 4; j++)
      for (int k = 1; k < 4; k++) {
        if (i * j * k > 20) goto none;
        if (i * j * k == t) { found = 100 * i + 10 * j + k; goto none; }
      }
none:
  out[t] = found;
}

// Threads that leave a loop at different times meet at the barrier.
// CHECK: rejoin.0: 7 1 0 16
kernel void rejoin(global int *out) {
  local int steps[4];
  int t = get_local_id(0), count = 0;
  for (int n = t == 0 ? 7 : t; n != 1; count++) n = n & 1 ? 3 * n + 1 : n / 2;
  steps[t] = count;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[t] = steps[3 - t];
}
