// RUN: %clang-cl -cl-std=CL2.0 -O1 %s -o %t.bc
// RUN: %forward %t.bc | FileCheck %s
// RUN: %forward %t.bc --spirv-max-version=1.3 | FileCheck %s --check-prefix=EARLY --implicit-check-not=Extend
// RUN: %roundtrip %t.bc | FileCheck %s --check-prefix=BACK --implicit-check-not=@_Z{{[0-9]+}}__spirv

// CHECK: [[SAMPLER:%[^ ]+]] = OpConstantSampler %{{[^ ]+}} Repeat 1 Linear
constant sampler_t smooth = CLK_ADDRESS_REPEAT | CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_LINEAR;

// CHECK: OpSampledImage {{.*}} [[SAMPLER]]
// CHECK: OpImageSampleExplicitLod %v4uint {{.*}} Lod|ZeroExtend %float_0
// EARLY: OpImageSampleExplicitLod %v4uint {{.*}} Lod %float_0
// BACK: call {{.*}} @__translate_sampler_initializer(i32 39)
// BACK: call {{.*}} @_Z12read_imageui14ocl_image2d_ro11ocl_samplerDv2_f(
uint4 sampled(image2d_t image, float2 at) { return read_imageui(image, smooth, at); }

// CHECK: OpImageSampleExplicitLod %v4float {{.*}} Grad
// BACK: call {{.*}} float @_Z11read_imagef20ocl_image2d_depth_ro11ocl_samplerDv2_fS1_S1_(
float depth(image2d_depth_t image, sampler_t sampler, float2 at) { return read_imagef(image, sampler, at, at, at); }

// CHECK: OpImageRead %v4uint {{.*}} SignExtend
// CHECK: OpImageWrite {{.*}} SignExtend
// BACK: call {{.*}} @_Z11read_imagei14ocl_image1d_roi(
// BACK: call {{.*}} @_Z12write_imagei14ocl_image3d_woDv4_iS0_(
void copy(image1d_t from, write_only image3d_t to, int4 at) { write_imagei(to, at, read_imagei(from, at.x)); }

// CHECK: [[SIZES:%[^ ]+]] = OpImageQuerySizeLod %v3uint
// CHECK: OpCompositeExtract %uint [[SIZES]] 2
// BACK: call {{.*}} @_Z20get_image_array_size20ocl_image2d_array_ro(
size_t layers(image2d_array_t image) { return get_image_array_size(image); }

// CHECK: OpImageQuerySize %uint
// BACK: call {{.*}} @_Z15get_image_width21ocl_image1d_buffer_ro(
int width(image1d_buffer_t image) { return get_image_width(image); }

// CHECK: [[ORDER:%[^ ]+]] = OpImageQueryOrder
// CHECK: OpIAdd %uint [[ORDER]] %uint_4272
// BACK: [[ORDER:%[^ ]+]] = call {{.*}} @_Z23get_image_channel_order14ocl_image2d_ro(
// BACK: sub i32 [[ORDER]], 4272
int order(image2d_t image) { return get_image_channel_order(image); }
