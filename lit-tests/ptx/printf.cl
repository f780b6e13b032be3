// RUN: %clang-cl %s -o %t.bc
// RUN: %typed %t.bc | FileCheck %s
// RUN: %opaque %t.bc | FileCheck %s
// RUN: %ptx %t.bc --backend llvm --arch sm_80
// CHECK: c"%s %4.1f,%4.1f %d,%d,%d 100%% %ld\0A\00"
// CHECK: alloca { {{i8\*|ptr}}, double, double, i32, i32, i32, i64 }, align 8
// CHECK: sext i8
// CHECK: call i32 @vprintf(
kernel void show(float2 floats, char3 chars, long wide) { printf("%s %4.1v2hlf %v3hhd 100%% %ld\n", "all", floats, chars, wide); }
