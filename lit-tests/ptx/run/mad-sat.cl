// Intel's runtime cannot judge `mad_sat`: it is wrong at 64 bits, and on some processors at 32.
// The values here are the exact `a * b + c`, clamped.
// DEFINE: %{launch} = limits u32=0 'x8[7]' 'x8[7]' 'x16[7]' 'x16[7]' 'x32[7]' 'x32[7]' 'x64[7]' 'x64[7]'
// RUN: %clang-cl %s -o %t.bc
// RUN: %cuda %t.bc %{launch} | FileCheck %s
// RUN: llvm-spirv-rs %t.bc -o %t.spv
// RUN: %cuda %t.spv %{launch} | FileCheck %s
// CHECK: limits.1: 11 ff 7f 7f 7e 80 80
// CHECK: limits.2: 11 ff ff ff ff ff ff
// CHECK: limits.3: 0011 ffff 7fff 7fff 7ffe 8000 8000
// CHECK: limits.4: 0011 ffff ffff ffff ffff ffff ffff
// CHECK: limits.5: 00000011 ffffffff 7fffffff 7fffffff 7ffffffe 80000000 80000000
// CHECK: limits.6: 00000011 ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff
// CHECK: limits.7: 0000000000000011 ffffffffffffffff 7fffffffffffffff 7fffffffffffffff 7ffffffffffffffe 8000000000000000 8000000000000000
// CHECK: limits.8: 0000000000000011 ffffffffffffffff ffffffffffffffff ffffffffffffffff ffffffffffffffff ffffffffffffffff ffffffffffffffff

#define CASES(T, out, low, high)                                                                \
  {                                                                                             \
    T cases[][3] = {{3, 4, 5},      {-1, 0, -1},  {high, 1, 1},     {high, high, 0},            \
                    {high, 2, low}, {low, 1, -1}, {low, high, high}};                           \
    for (int at = 0; at < 7; at++) {                                                            \
      T *operands = cases[at + zero];                                                           \
      out[at] = mad_sat(operands[0], operands[1], operands[2]);                                 \
    }                                                                                           \
  }

// `zero` keeps the operands from being folded.
kernel void limits(int zero, global char *s8, global uchar *u8, global short *s16, global ushort *u16,
                   global int *s32, global uint *u32, global long *s64, global ulong *u64) {
  CASES(char, s8, CHAR_MIN, CHAR_MAX) CASES(uchar, u8, 0, UCHAR_MAX)
  CASES(short, s16, SHRT_MIN, SHRT_MAX) CASES(ushort, u16, 0, USHRT_MAX)
  CASES(int, s32, INT_MIN, INT_MAX) CASES(uint, u32, 0, UINT_MAX)
  CASES(long, s64, LONG_MIN, LONG_MAX) CASES(ulong, u64, 0, ULONG_MAX)
}
