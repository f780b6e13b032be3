// RUN: %clang-cl -cl-std=CL2.0 %s -o %t.bc
// RUN: %cuda-vs-opencl %t.bc every --global 8,8 \
// RUN:   'in:x64[]=0,1,ffffffffffffffff,7fffffffffffff7f,8000000000000080,123456789abcdef0,80000000,1000001' 'x64[7680]' \
// RUN:   | FileCheck %s
// CHECK: every.1: 0000000000000000

#define ARITHMETIC(T)                                                                  \
  {                                                                                    \
    T a = x, b = y, c = x ^ y >> 3;                                                    \
    T all[] = {abs(a),      abs_diff(a, b), add_sat(a, b),      sub_sat(a, b),         \
               hadd(a, b),  rhadd(a, b),    mul_hi(a, b),       mad_hi(a, b, c),       \
               clz(a),      ctz(a),         bitselect(a, b, c), rotate(a, b),          \
               popcount(a), clamp(c, min(a, b), max(a, b))};                           \
    for (int at = 0; at < 14; at++) *out++ = all[at];                                  \
  }

kernel void every(global const ulong *values, global ulong *out) {
  ulong x = values[get_global_id(0)], y = values[get_global_id(1)];
  out += get_global_linear_id() * 120;
  ARITHMETIC(char) ARITHMETIC(ushort) ARITHMETIC(int) ARITHMETIC(uint) ARITHMETIC(long) ARITHMETIC(ulong)
  *out++ = upsample((int)x, (uint)y);
  *out++ = mad24((int)x >> 8, (int)y >> 8, 5);
  *out++ = convert_char_sat((long)x);
  *out++ = convert_ushort_sat((int)x);
  *out++ = convert_int_sat(x);
  *out++ = convert_ulong_sat((char)x);
  *out++ = convert_long_sat((uint)x);
  *out++ = as_uint(convert_float_rtz(x));
  *out++ = as_uint(convert_float_rtp((long)x));
  *out++ = as_uint(convert_float_rtn((int)x));
  *out++ = as_ulong(convert_double_rtn((long)x));
  *out++ = as_ulong(select(as_short4(x), as_short4(y), as_short4(x ^ y)));
  *out++ = as_ulong(shuffle(as_uchar8(x), as_uchar8(y)));
  *out++ = as_ulong(shuffle2(as_uchar8(x), as_uchar8(~x), as_uchar8(y)));
  *out++ = any(as_char8(x)) * 2 + all(as_int2(y));
  vstore3(vload3(get_global_id(0), (global const ushort *)values), 1, (global ushort *)out);
}
