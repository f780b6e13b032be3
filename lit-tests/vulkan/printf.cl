// RUN: %clang-cl -cl-std=CL3.0 -O2 %s -o %t.bc
// RUN: %lavapipe %t.bc show i32=-7 f32=1.5 u64=5000000000 | FileCheck %s --match-full-lines
// CHECK:      -7 4294967289 fffffff9 x|  -7|-7  |100%
// CHECK-NEXT: 1.500000 1.50e+00 5000000000
// CHECK-NEXT: below
// CHECK-NEXT: -7,-14 1.5,3.0,4.5
kernel void show(int n, float x, ulong big) {
  printf("%d %u %x %c|%4d|%-4d|100%%\n", n, n, n, 'x', n, n);
  printf("%f %.2e %lu\n", x, x, big);
  printf("%s\n", n < 0 ? "below" : "above");
  printf("%v2hld %.1v3hlf\n", (int2)(n, 2 * n), (float3)(x, 2 * x, 3 * x));
}

// A promoted float needs no double on the device.
// RUN: %shader %t.bc --device=-float64 | not grep Float64

// Each record has two words, and the buffer has 2^18 with its count.
// RUN: %lavapipe %t.bc flood --global 140000 'i32[1]' > %t.flood
// RUN: grep -c '^line' %t.flood | FileCheck %s --check-prefix=FITTED
// RUN: FileCheck %s --check-prefix=REFUSED < %t.flood
// FITTED: 131071
// REFUSED: flood.0: 8929
kernel void flood(global int *refused) {
  if (printf("line %d\n", (int)get_global_id(0)) < 0) atomic_inc(refused);
}
