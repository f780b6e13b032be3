// RUN: %clang-cl %s -o %t.bc
// RUN: %typed %t.bc | FileCheck %s
// RUN: %opaque %t.bc | FileCheck %s
// RUN: %ptx %t.bc --backend llvm --arch sm_80
// CHECK: c"%s %4.1f,%4.1f %d,%d,%d 100%% %ld\0A\00"
// CHECK: alloca { {{i8\*|ptr}}, double, double, i32, i32, i32, i64 }, align 8
// CHECK: sext i8
// CHECK: call i32 @vprintf(
kernel void show(float2 floats, char3 chars, long wide) { printf("%s %4.1v2hlf %v3hhd 100%% %ld\n", "all", floats, chars, wide); }

// One call of vprintf takes 32 arguments, and knows neither %hh nor %F.
// RUN: %cuda %t.bc many i32=300 f32=inf | FileCheck %s --check-prefix=MANY
// MANY: 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15|1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16|44 212 INF 1.50 end
kernel void many(int large, float infinite) {
  int16 lanes = (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  printf("%v16hld|%v16hld|%hhd %hhu %F %.2F end\n", lanes, lanes + 1, large, -large, infinite, 1.5f);
}
