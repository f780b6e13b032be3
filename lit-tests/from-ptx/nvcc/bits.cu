// RUN: env DRIVERS="intel lavapipe" %nvcc-vs-host %s 1 1 | FileCheck %s
// CHECK-DAG: brev.b64
// CHECK-DAG: clz.b64
// CHECK-DAG: shf.l.wrap.b32
// CHECK-DAG: shf.r.clamp.b32
// CHECK-DAG: prmt.b32
// CHECK-DAG: bfe.
// CHECK-DAG: fns.b32
#include "both.h"
#include "numbers.h"

__device__ u32 counts[] = {0, 1, 13, 31, 32, 33, 0x3715, 0xffffffff};

template <class T> T reversed(T value) {
  T result = 0;
  for (unsigned bit = 0; bit < 8 * sizeof value; bit++) result = result << 1 | value >> bit & 1;
  return result;
}

u32 picked_bytes(u64 bytes, u32 selector) {
  u32 result = 0;
  for (int at = 0; at < 4; at++) result |= (bytes >> 8 * (selector >> 4 * at & 7) & 0xff) << 8 * at;
  return result;
}

u32 third_bit_from(u32 mask, u32 base) {
  for (u32 found = 0; base < 32; base++)
    if (mask >> base & 1 && ++found == 3) return base;
  return -1;
}

struct Fields {
  i32 a : 5;
  u32 b : 11;
  i64 c : 37;
  u64 d : 11;
};

TEST {
  EACH(x, integers) {
    u32 low = x, high = x >> 32;
    SAME(__popc(low), __builtin_popcount(low)), SAME(__popcll(x), __builtin_popcountll(x));
    SAME(__clz(low), low ? __builtin_clz(low) : 32), SAME(__clzll(x), x ? __builtin_clzll(x) : 64);
    SAME(__ffs(low), __builtin_ffs(low)), SAME(__ffsll(x), __builtin_ffsll(x));
    SAME(__brev(low), reversed(low)), SAME(__brevll(x), reversed(x));
    EACH(count, counts) {
      u32 limited = count < 32 ? count : 32;
      SAME(__funnelshift_l(low, high, count), u32(x << count % 32 >> 32));
      SAME(__funnelshift_r(low, high, count), u32(x >> count % 32));
      SAME(__funnelshift_lc(low, high, count), u32(x << limited >> 32));
      SAME(__funnelshift_rc(low, high, count), u32(x >> limited));
      SAME(__byte_perm(low, high, count), picked_bytes(x, count));
      SAME(__fns(low, count % 32, 3), third_bit_from(low, count % 32));
      SHOW(x << count % 64 | x >> -count % 64), SHOW(low << 7 | low >> 25);

      Fields fields = as<Fields>(x);
      SHOW(i64(fields.a)), SHOW(u32(fields.b)), SHOW(i64(fields.c)), SHOW(u64(fields.d));
      fields.b = count, fields.c += count;
      SHOW(as<u64>(fields));
    }
  }
}
