// RUN: %clang-cl -O2 %s -o %t.bc
// RUN: %shader %t.bc | FileCheck %s --check-prefix=SHADER

// RUN: %drivers %t.bc narrow i8=-3 i16=300 'i64[3]' i64=-5000000000 | FileCheck %s --check-prefix=NARROW
// NARROW: narrow.2: -3 300 -5000000000
kernel void narrow(char a, short b, global long *out, long c) {
  out[0] = a, out[1] = b, out[2] = c;
}

// What does not fit in 128 bytes of push constants is in the uniform buffer, a pointer too.
// RUN: %drivers %t.bc wide u32=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 \
// RUN:   u32=10,20,30,40,50,60,70,80,90,100,110,120,130,140,150,160 u32=1000 'u32[2]' | FileCheck %s --check-prefix=WIDE
// WIDE: wide.3: 1011 1176
// SHADER: ArgumentPodUniform
// SHADER: ArgumentPointerUniform
kernel void wide(uint16 a, uint16 b, uint c, global uint *out) {
  out[0] = a.s0 + b.s0 + c, out[1] = a.sf + b.sf + c;
}

// RUN: %drivers %t.bc indexed --global 3 u16=5,6,7,8 'u32[3]' | FileCheck %s --check-prefix=INDEXED
// INDEXED: indexed.1: 13 14 15
typedef struct { ushort items[3], base; } Table;
kernel void indexed(Table table, global uint *out) {
  out[get_global_id(0)] = table.items[get_global_id(0)] + table.base;
}

// Two arrays whose size the host chooses, beside a fixed one.
// RUN: %drivers %t.bc parts --global 4 --local 4 'local[4]' 'local[32]' 'u64[4]' | FileCheck %s --check-prefix=PARTS
// PARTS: parts.2: 333 222 111 0
kernel void parts(local uchar *bytes, local ulong *longs, global ulong *out) {
  local ushort shorts[4];
  size_t t = get_local_id(0);
  bytes[t] = t, shorts[t] = 10 * t, longs[t] = 100 * t;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[t] = bytes[3 - t] + shorts[3 - t] + longs[3 - t];
}
