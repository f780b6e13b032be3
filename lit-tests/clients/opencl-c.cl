// clang 22 has a back end of its own for OpenCL, so builds that want the translator pipe its bitcode in.
// RUN: rm -rf %t && mkdir %t && ln -s %{translator} %t/llvm-spirv
// RUN: clang -x cl -cl-std=CL3.0 -O2 --target=spirv64 -emit-llvm -c %s -o - | %t/llvm-spirv -o %t/c.spv
// RUN: spirv-val %t/c.spv && %intel %t/c.spv scale --global 4 'i32[4]=1..' | FileCheck %s
// RUN: clang -x cl -cl-std=clc++2021 -O0 --target=spirv64 -emit-llvm -c %s -o - | %t/llvm-spirv -o %t/cxx.spv
// RUN: spirv-val %t/cxx.spv && %intel %t/cxx.spv scale --global 4 'i32[4]=1..' | FileCheck %s

// The modules of other producers: LLVM's back end and spirv-opt.
// RUN: clang -x cl -cl-std=CL3.0 -O1 --target=spirv64 -c %s -o %t/backend.spv
// RUN: %reverse %t/backend.spv > %t/backend.ll && %drivers %t/backend.ll scale --global 4 'i32[4]=1..' | FileCheck %s
// RUN: spirv-opt -O --compact-ids %t/cxx.spv -o %t/optimised.spv
// RUN: %reverse %t/optimised.spv > %t/optimised.ll && %drivers %t/optimised.ll scale --global 4 'i32[4]=1..' | FileCheck %s

// CHECK: scale.0: 3 6 9 10
#ifdef __OPENCL_CPP_VERSION__
template <int Factor> struct Scaler {
  int limit;
  int operator()(int x) const { return min(x * Factor, limit); }
};
#define SCALED(x) Scaler<3>{10}(x)
#else
#define SCALED(x) min((x) * 3, 10)
#endif

kernel void scale(global int *values) { values[get_global_id(0)] = SCALED(values[get_global_id(0)]); }
