; The values of the matrix intrinsics. Buffers hold one column after another; comments show rows.
; RUN: %cuda-vs-opencl %s transpose 'i32[6]=1..' + integers 'in:i32[6]=1..' 'in:i32[12]=1..' 'i32[8]' \
; RUN:   + wrapping 'u8[]=200,3,2,100' + floats 'f32[]=1.5,-2,0.25,4' 'in:f32[]=2,8' \
; RUN:   + in_order 'f32[]=1e8,1,-1e8,0.5' 'in:f32[4]=1' + negative_zero 'x32[]=80000000,80000000,3f800000,3f800000' \
; RUN:   + load 'in:i32[12]=0..' u64=4 'i32[6]' + store 'in:i32[6]=1..' u64=4 'i32[9]=-1' \
; RUN:   + narrow_stride 'in:i32[202]=0..' u8=200 'i32[4]' | FileCheck %s --match-full-lines
target triple = "nvptx64-nvidia-cuda"

; [1 3 5; 2 4 6] becomes [1 2; 3 4; 5 6].
; CHECK: transpose.0: 1 3 5 2 4 6
define ptx_kernel void @transpose(ptr %p) {
  %m = load <6 x i32>, ptr %p, align 4
  %r = call <6 x i32> @llvm.matrix.transpose(<6 x i32> %m, i32 2, i32 3)
  store <6 x i32> %r, ptr %p, align 4
  ret void
}

; [1 3 5; 2 4 6] [1 4 7 10; 2 5 8 11; 3 6 9 12] = [22 49 76 103; 28 64 100 136]
; CHECK: integers.2: 22 28 49 64 76 100 103 136
define ptx_kernel void @integers(ptr %p, ptr %q, ptr %out) {
  %a = load <6 x i32>, ptr %p, align 4
  %b = load <12 x i32>, ptr %q, align 4
  %r = call <8 x i32> @llvm.matrix.multiply(<6 x i32> %a, <12 x i32> %b, i32 2, i32 3, i32 4)
  store <8 x i32> %r, ptr %out, align 4
  ret void
}

; The square of [200 2; 3 100] is [40006 600; 900 10006], here modulo 256.
; CHECK: wrapping.0: 70 132 88 22
define ptx_kernel void @wrapping(ptr %p) {
  %m = load <4 x i8>, ptr %p, align 1
  %r = call <4 x i8> @llvm.matrix.multiply(<4 x i8> %m, <4 x i8> %m, i32 2, i32 2, i32 2)
  store <4 x i8> %r, ptr %p, align 1
  ret void
}

; [1.5 0.25; -2 4] [2; 8] = [5; 28]
; CHECK: floats.0: 5 28 0.25 4
define ptx_kernel void @floats(ptr %p, ptr %q) {
  %a = load <4 x float>, ptr %p, align 4
  %b = load <2 x float>, ptr %q, align 4
  %r = call <2 x float> @llvm.matrix.multiply(<4 x float> %a, <2 x float> %b, i32 2, i32 2, i32 1)
  store <2 x float> %r, ptr %p, align 4
  ret void
}

; 1e8 absorbs the 1, and is gone before the 0.5 comes.
; CHECK: in_order.0: 0.5 {{.*}}
define ptx_kernel void @in_order(ptr %p, ptr %q) {
  %a = load <4 x float>, ptr %p, align 4
  %b = load <4 x float>, ptr %q, align 4
  %r = call <1 x float> @llvm.matrix.multiply(<4 x float> %a, <4 x float> %b, i32 1, i32 4, i32 1)
  store <1 x float> %r, ptr %p, align 4
  ret void
}

; [-0 -0] [1; 1] = [-0], which replaces the first 1.
; CHECK: negative_zero.0: 80000000 80000000 80000000 3f800000
define ptx_kernel void @negative_zero(ptr %p) {
  %q = getelementptr float, ptr %p, i64 2
  %a = load <2 x float>, ptr %p, align 4
  %b = load <2 x float>, ptr %q, align 4
  %r = call <1 x float> @llvm.matrix.multiply(<2 x float> %a, <2 x float> %b, i32 1, i32 2, i32 1)
  store <1 x float> %r, ptr %q, align 4
  ret void
}

; CHECK: load.2: 0 1 4 5 8 9
define ptx_kernel void @load(ptr %p, i64 %stride, ptr %out) {
  %m = call <6 x i32> @llvm.matrix.column.major.load(ptr align 4 %p, i64 %stride, i1 false, i32 2, i32 3)
  store <6 x i32> %m, ptr %out, align 4
  ret void
}

; What lies between the columns is left alone.
; CHECK: store.2: 1 2 3 -1 4 5 6 -1 -1
define ptx_kernel void @store(ptr %p, i64 %stride, ptr %out) {
  %m = load <6 x i32>, ptr %p, align 4
  call void @llvm.matrix.column.major.store(<6 x i32> %m, ptr align 4 %out, i64 %stride, i1 true, i32 3, i32 2)
  ret void
}

; The stride is unsigned, and the offset in bytes does not wrap at its width.
; CHECK: narrow_stride.2: 0 1 200 201
define ptx_kernel void @narrow_stride(ptr %p, i8 %stride, ptr %out) {
  %m = call <4 x i32> @llvm.matrix.column.major.load(ptr %p, i8 %stride, i1 false, i32 2, i32 2)
  store <4 x i32> %m, ptr %out, align 4
  ret void
}
