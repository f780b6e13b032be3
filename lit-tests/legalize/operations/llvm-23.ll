; What LLVM 23 added computes the same through SPIR-V and through PTX.
; REQUIRES: llvm-23
; RUN: %cuda-vs-opencl %s bits 'x32[2]' x32=12345678 x32=ff00fff0 + divide 'i32[4]=7,-7,9,1' i32=2,2,0,-1 \
; RUN:   + splice 'i32[8]=0..' u32=3 + floats 'f32[4]=nan,1,0,0' + independent 'i32[4]' u64=12 + bytes 'u64[3]=5,0,0' \
; RUN:   | FileCheck %s --match-full-lines
target triple = "nvptx64-nvidia-cuda"

; CHECK: bits.0: 00012567 45006780
define ptx_kernel void @bits(ptr %out, i32 %value, i32 %mask) {
  %packed = call i32 @llvm.pext(i32 %value, i32 %mask)
  %spread = call i32 @llvm.pdep(i32 %value, i32 %mask)
  store i32 %packed, ptr %out
  %second = getelementptr i32, ptr %out, i64 1
  store i32 %spread, ptr %second
  ret void
}

; CHECK: divide.0: 3 -3 9 -1
define ptx_kernel void @divide(ptr %p, <4 x i32> %divisors) {
  %values = load <4 x i32>, ptr %p, align 4
  %mask = icmp ne <4 x i32> %divisors, zeroinitializer
  %quotients = call <4 x i32> @llvm.masked.sdiv(<4 x i32> %values, <4 x i32> %divisors, <4 x i1> %mask)
  %merged = select <4 x i1> %mask, <4 x i32> %quotients, <4 x i32> %values
  store <4 x i32> %merged, ptr %p, align 4
  ret void
}

; CHECK: splice.0: 3 4 5 6 1 2 3 4
define ptx_kernel void @splice(ptr %p, i32 %offset) {
  %q = getelementptr i32, ptr %p, i64 4
  %a = load <4 x i32>, ptr %p, align 4
  %b = load <4 x i32>, ptr %q, align 4
  %left = call <4 x i32> @llvm.vector.splice.left(<4 x i32> %a, <4 x i32> %b, i32 %offset)
  %right = call <4 x i32> @llvm.vector.splice.right(<4 x i32> %a, <4 x i32> %b, i32 %offset)
  store <4 x i32> %left, ptr %p, align 4
  store <4 x i32> %right, ptr %q, align 4
  ret void
}

; CHECK: floats.0: 2.5 1 0.1 0.1
define ptx_kernel void @floats(ptr %p) {
  atomicrmw fmaximumnum ptr %p, float 2.5 monotonic
  %second = getelementptr float, ptr %p, i64 1
  atomicrmw fminimumnum ptr %second, float +qnan monotonic
  %pair = getelementptr float, ptr %p, i64 2
  store <2 x float> splat (float 0.1), ptr %pair, align 4
  ret void
}

; CHECK: independent.0: 1 1 1 0
define ptx_kernel void @independent(ptr %p, i64 %distance) {
  %independent = call <4 x i1> @llvm.loop.dependence.war.mask(i64 0, i64 %distance, i64 4)
  %ones = zext <4 x i1> %independent to <4 x i32>
  store <4 x i32> %ones, ptr %p, align 4
  ret void
}

@seven = internal addrspace(1) global { b64, <2 x b8> } { b64 7, <2 x b8> <b8 1, b8 2> }

; CHECK: bytes.0: 5 6 7
define ptx_kernel void @bytes(ptr %p) {
  %slot = alloca b64
  %address = bitcast ptr %p to b64
  store volatile b64 %address, ptr %slot
  %again = load volatile b64, ptr %slot
  %q = bitcast b64 %again to ptr
  %raw = load b64, ptr %q
  %number = bitcast b64 %raw to i64
  %next = add i64 %number, 1
  %second = getelementptr b64, ptr %q, i64 1
  store i64 %next, ptr %second
  %copied = load b64, ptr addrspace(1) @seven
  %third = getelementptr b64, ptr %q, i64 2
  store b64 %copied, ptr %third
  ret void
}
