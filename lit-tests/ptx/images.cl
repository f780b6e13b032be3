// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o %t.bc
// RUN: %ptx %t.bc --arch=sm_75 --backend=libnvvm | FileCheck %s
// RUN: %ptx %t.bc --arch=sm_120 --backend=libnvvm | FileCheck %s
// RUN: llvm-spirv-rs %t.bc -o %t.spv && %ptx %t.spv --arch=sm_80 --backend=llvm | FileCheck %s
// CHECK-DAG: tex.1d.v4.f32.s32
// CHECK-DAG: tex.a2d.v4.u32.s32
// CHECK-DAG: tex.3d.v4.f32.s32
// CHECK-DAG: sust.p.2d.v4.b32
// CHECK-DAG: txq.array_size.b32
// CHECK-DAG: suq.height.b32
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void kinds(read_only image1d_buffer_t buffer, read_only image2d_array_t layers, read_only image3d_t volume,
                  write_only image2d_t out, sampler_t sampler, int4 at) {
  write_imageh(out, at.xy, read_imageh(buffer, get_image_height(out)));
  write_imageui(out, at.yz, read_imageui(layers, sampler, at));
  write_imagef(out, at.zw, read_imagef(volume, sampler, convert_float4(at) / 3));
}

// The stand-in driver has no textures, so a fetch is replaced by its coordinates, and the image is 4 by 4. A filtered
// texel is then the mean of the coordinates, as OpenCL's specification weighs them.
// RUN: llvm-extract --func=addresses --recursive %t.bc -o - | llvm-ptx-rs --arch=sm_80 -o - | sed -E \
// RUN:   -e 's/txq\.[a-z]+\.b32 ([^,]+),.*/mov.b32 \1, 4;/' \
// RUN:   -e 's/tex\.2d.* \{([^,]+), ([^,]+), .*\{([^,]+), ([^,]+)\}\];/cvt.rn.f32.s32 \1, \3; cvt.rn.f32.s32 \2, \4;/' > %t.ptx
// RUN: %on-stand-in run-kernel --cuda %t.ptx addresses u64=0 x32=22 'f32[14]' | FileCheck %s --check-prefix=SAMPLES
// SAMPLES: addresses.2: 0 3 -2 7 3 0 1 2 1.5 0.75 0.25 3 3 0
kernel void addresses(read_only image2d_t image, sampler_t linear_to_edge, global float2 *out) {
  const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST, border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
  const sampler_t repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
  const sampler_t mirror = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;
  const sampler_t linear_repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
  out[0] = read_imagef(image, edge, (float2)(-1.5f, 7.5f)).xy;
  out[1] = read_imagef(image, border, (float2)(-1.5f, 7.5f)).xy;
  out[2] = read_imagef(image, repeat, (float2)(-0.125f, 2.125f)).xy;
  out[3] = read_imagef(image, mirror, (float2)(-0.375f, 1.375f)).xy;
  out[4] = read_imagef(image, linear_repeat, (float2)(0.0f, 0.3125f)).xy;
  out[5] = read_imagef(image, linear_to_edge, (float2)(0.75f, 9.0f)).xy;
  out[6] = read_imagef(image, edge, (int2)(5, -1)).xy;
}
