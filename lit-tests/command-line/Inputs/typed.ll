; llvm7.bc is this file, as LLVM 7's llvm-as wrote it.
target triple = "spir64-unknown-unknown"

%opencl.image2d_wo_t = type opaque
%opencl.sampler_t = type opaque

declare spir_func void @imported(%opencl.image2d_wo_t addrspace(1)*)

define spir_func void @handles(%opencl.image2d_wo_t addrspace(1)* %image, %opencl.sampler_t addrspace(2)* %unused) {
  call spir_func void @imported(%opencl.image2d_wo_t addrspace(1)* %image)
  ret void
}

define spir_kernel void @"größe"(i32 addrspace(1)* nocapture %out) {
  %second = getelementptr inbounds i32, i32 addrspace(1)* %out, i64 1
  %real = bitcast i32 addrspace(1)* %second to float addrspace(1)*
  store float 1.0, float addrspace(1)* %real
  ret void
}
