// Without their extensions, bit operations, dot products and float atomics still run.
// RUN: %clang-cl -cl-std=CL3.0 -cl-no-stdinc -include opencl-c.h -O0 %s -o %t.bc
// RUN: %drivers %t.bc expand 'u32[]=2271560481,0,8,32' 'i32[12]' 'f32[]=1.5,4' | FileCheck %s
// RUN: %forward %t.bc --spirv-ext=+SPV_KHR_bit_instructions,+SPV_KHR_integer_dot_product,+SPV_EXT_shader_atomic_float_add \
// RUN:   | FileCheck %s --check-prefix=NATIVE

kernel void expand(global uint *in, global int *out, global atomic_float *f) {
  uint bits = in[0], zero = in[1], eight = in[2], all = in[3]; // 0x87654321
  out[0] = bitfield_extract_unsigned(bits, 24, eight);
  out[1] = bitfield_extract_signed(bits, 24, eight);
  out[2] = bitfield_extract_signed(bits, all, zero);
  out[3] = bitfield_extract_unsigned(bits, zero, all) == bits;
  vstore2(convert_int2(bitfield_insert((uchar2)(0, 255), (uchar2)(0xF5), 2, eight / 2)), 2, out);
  out[6] = bit_reverse((uchar)bits);
  out[7] = dot(as_char4(bits), (char4)(1, 1, 1, 2));
  out[8] = dot(as_uchar4(bits), (char4)(0, 0, 0, -1));
  out[9] = dot_4x8packed_us_int(bits, 0xFF000001);
  out[10] = dot_acc_sat(as_char4(bits), as_char4(bits), INT_MAX - 1);
  out[11] = atomic_fetch_sub(&f[0], 0.25f) * 2;
  atomic_fetch_min_explicit(&f[1], -2.0f, memory_order_relaxed);
}

// CHECK: expand.1: 135 -121 0 1 20 215 132 -41 -135 -102 2147483647 3
// CHECK: expand.2: 1.25 -2

// NATIVE: OpBitFieldUExtract
// NATIVE: OpBitFieldSExtract
// NATIVE: OpBitFieldInsert
// NATIVE: OpBitReverse
// NATIVE: OpSDot
// NATIVE: OpSUDot
// NATIVE: OpSUDot {{.*}} PackedVectorFormat4x8Bit
// NATIVE: OpSDotAccSat
// NATIVE: OpAtomicFAddEXT
