// spirv-val refuses a write to a level, though cl_khr_mipmap_image_writes allows it, so this test goes without it.
// RUN: %clang-cl -cl-std=CL2.0 -O1 %s -o %t.bc
// RUN: llvm-spirv-rs %t.bc -S -o %t.spvasm
// RUN: FileCheck %s < %t.spvasm
// RUN: %reverse %t.spvasm | FileCheck %s --check-prefix=BACK

// CHECK: OpImageWrite {{.*}} Lod|ZeroExtend
// BACK: call {{.*}} @_Z13write_imageui14ocl_image2d_woDv2_iiDv4_j({{.*}}, i32 3, <4 x i32>
void store(write_only image2d_t image, int2 at, uint4 texel) { write_imageui(image, at, 3, texel); }
