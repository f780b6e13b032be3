; Tensor cores' products of 16 by 16 matrices. A launch's last numbers are the lanes of a warp, and a stride.
; DEFINE: %{lanes} = 32
; DEFINE: %{threads} = 64
; DEFINE: %{rows} = rows --global %{threads} --local %{threads} 'i32[512]' u32=%{lanes}
; DEFINE: %{columns} = columns --global %{lanes} --local %{lanes} 'f32[256]=1..' 'in:x16[256]=3c00,4000,4200,bc00,c000,4400,4500'
; RUN: python3 %S/Inputs/tiles.py 16 > %t.expected
; RUN: %cuda %s %{rows} u32=24 'local[4096]' + %{columns} | diff %t.expected -

; RUN: llvm-ptx-rs %s --arch=sm_80 --backend=llvm -o %t.ptx
; RUN: grep wmma.load.a.sync.aligned.row.m16n16k16.shared.f16 %t.ptx
; RUN: not %on-stand-in run-kernel --cuda %t.ptx %{rows} u32=20 'local[4096]' 2>&1 | FileCheck %s --check-prefix=STRIDE
; STRIDE: with a stride of 40 bytes, which is misaligned
; RUN: not %on-stand-in run-kernel --cuda %t.ptx columns --global 31 --local 31 'f32[256]' 'x16[256]' 2>&1 \
; RUN:   | FileCheck %s --check-prefix=PARTIAL
; PARTIAL: not all 32 lanes reach

; DEFINE: %{run} = timeout 120 %S/../../scripts/on-lavapipe run-kernel --vulkan
; RUN: %shader %s --device=+warps,+cooperative-matrix > %t.spvasm
; RUN: spirv-as --target-env vulkan1.3 %t.spvasm -o %t.spv
; RUN: not %{run} %t.spv columns 2>&1 | FileCheck %s --check-prefix=LACKS
; LACKS: lacks 16x16 matrices of 16-bit floats, 16x16 matrices of 32-bit floats, sub-groups of 32 lanes

; lavapipe has matrices of 8 by 8 in sub-groups of 8, which gives a lane 8 elements too. So it runs the module with those.
; REDEFINE: %{lanes} = 8
; REDEFINE: %{threads} = 16
; RUN: sed -e '/OpCapability GroupNonUniformBallot/d' -e 's/%%uint = OpTypeInt.*/&\n%%eight = OpConstant %%uint 8/' \
; RUN:   -e '/OpTypeCooperativeMatrixKHR/s/%%uint_16/%%eight/g' %t.spvasm | spirv-as --target-env vulkan1.3 - -o %t.spv
; RUN: python3 %S/Inputs/tiles.py 8 > %t.expected
; RUN: %{run} %t.spv %{rows} u32=24 'local[4096]' + %{columns} | diff %t.expected -

; DEFINE: %{refuse} = not llvm-spirv-rs --target=vulkan -o %t.spv
; RUN: %{refuse} %s --device=+cooperative-matrix 2>&1 | FileCheck %s --check-prefix=WARPS
; WARPS: cooperative-matrix needs warps
; RUN: sed 's/%%a, 7/%%a, 6/' %s | %{refuse} - --device=+warps,+cooperative-matrix 2>&1 | FileCheck %s --check-prefix=FACTOR
; FACTOR: must go whole from its wmma load
target triple = "nvptx64-nvidia-cuda"

@fixed = internal addrspace(3) global [2048 x i8] undef, align 32
@dynamic = external addrspace(3) global [0 x i8], align 32

; Each warp takes two steps, and doubles its sum between them. A is written in words, and B in halves.
define ptx_kernel void @rows(ptr %out, i32 %lanes, i32 %stride) {
entry:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %threads = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %warp = udiv i32 %t, %lanes
  %sums = getelementptr i8, ptr addrspace(3) @dynamic, i32 2048
  br label %fill
fill:
  %i = phi i32 [%t, %entry], [%next_i, %fill]
  %even = shl i32 %i, 1
  %odd = or i32 %even, 1
  %low = call half @number(i32 %even, i32 17)
  %high = call half @number(i32 %odd, i32 17)
  %part = insertelement <2 x half> poison, half %low, i32 0
  %pair = insertelement <2 x half> %part, half %high, i32 1
  %word = bitcast <2 x half> %pair to i32
  %in_a = getelementptr i32, ptr addrspace(3) @fixed, i32 %i
  store i32 %word, ptr addrspace(3) %in_a
  %first = call half @number(i32 %even, i32 11)
  %second = call half @number(i32 %odd, i32 11)
  %even_in_b = getelementptr half, ptr addrspace(3) @dynamic, i32 %even
  %odd_in_b = getelementptr half, ptr addrspace(3) @dynamic, i32 %odd
  store half %first, ptr addrspace(3) %even_in_b
  store half %second, ptr addrspace(3) %odd_in_b
  %in_sums = getelementptr float, ptr addrspace(3) %sums, i32 %i
  store float 0.0, ptr addrspace(3) %in_sums
  %next_i = add i32 %i, %threads
  %fills = icmp ult i32 %next_i, 512
  br i1 %fills, label %fill, label %filled
filled:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %step
step:
  %k = phi i32 [0, %filled], [1, %step]
  %old0 = phi float [0.0, %filled], [%d0, %step]
  %old1 = phi float [0.0, %filled], [%d1, %step]
  %old2 = phi float [0.0, %filled], [%d2, %step]
  %old3 = phi float [0.0, %filled], [%d3, %step]
  %old4 = phi float [0.0, %filled], [%d4, %step]
  %old5 = phi float [0.0, %filled], [%d5, %step]
  %old6 = phi float [0.0, %filled], [%d6, %step]
  %old7 = phi float [0.0, %filled], [%d7, %step]
  %c0 = fmul float %old0, 2.0
  %c1 = fmul float %old1, 2.0
  %c2 = fmul float %old2, 2.0
  %c3 = fmul float %old3, 2.0
  %c4 = fmul float %old4, 2.0
  %c5 = fmul float %old5, 2.0
  %c6 = fmul float %old6, 2.0
  %c7 = fmul float %old7, 2.0
  %shared_a = getelementptr [32 x [16 x half]], ptr addrspace(3) @fixed, i32 %warp, i32 %k
  %shared_b = getelementptr [384 x half], ptr addrspace(3) @dynamic, i32 %k
  %flat_a = addrspacecast ptr addrspace(3) %shared_a to ptr
  %flat_b = addrspacecast ptr addrspace(3) %shared_b to ptr
  %a = call {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>}
    @llvm.nvvm.wmma.m16n16k16.load.a.row.stride.f16.p0(ptr %flat_a, i32 %stride)
  %b = call {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>}
    @llvm.nvvm.wmma.m16n16k16.load.b.row.stride.f16.p0(ptr %flat_b, i32 24)
  %a0 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %a, 0
  %a1 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %a, 1
  %a2 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %a, 2
  %a3 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %a, 3
  %a4 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %a, 4
  %a5 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %a, 5
  %a6 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %a, 6
  %a7 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %a, 7
  %b0 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %b, 0
  %b1 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %b, 1
  %b2 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %b, 2
  %b3 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %b, 3
  %b4 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %b, 4
  %b5 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %b, 5
  %b6 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %b, 6
  %b7 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %b, 7
  %d = call {float, float, float, float, float, float, float, float} @llvm.nvvm.wmma.m16n16k16.mma.row.row.f32.f32(
    <2 x half> %a0, <2 x half> %a1, <2 x half> %a2, <2 x half> %a3, <2 x half> %a4, <2 x half> %a5, <2 x half> %a6, <2 x half> %a7,
    <2 x half> %b0, <2 x half> %b1, <2 x half> %b2, <2 x half> %b3, <2 x half> %b4, <2 x half> %b5, <2 x half> %b6, <2 x half> %b7,
    float %c0, float %c1, float %c2, float %c3, float %c4, float %c5, float %c6, float %c7)
  %d0 = extractvalue {float, float, float, float, float, float, float, float} %d, 0
  %d1 = extractvalue {float, float, float, float, float, float, float, float} %d, 1
  %d2 = extractvalue {float, float, float, float, float, float, float, float} %d, 2
  %d3 = extractvalue {float, float, float, float, float, float, float, float} %d, 3
  %d4 = extractvalue {float, float, float, float, float, float, float, float} %d, 4
  %d5 = extractvalue {float, float, float, float, float, float, float, float} %d, 5
  %d6 = extractvalue {float, float, float, float, float, float, float, float} %d, 6
  %d7 = extractvalue {float, float, float, float, float, float, float, float} %d, 7
  %is_first = icmp eq i32 %k, 0
  br i1 %is_first, label %step, label %store
store:
  %shared_d = getelementptr [256 x float], ptr addrspace(3) %sums, i32 %warp
  %flat_d = addrspacecast ptr addrspace(3) %shared_d to ptr
  call void @llvm.nvvm.wmma.m16n16k16.store.d.row.stride.f32.p0(ptr %flat_d,
    float %d0, float %d1, float %d2, float %d3, float %d4, float %d5, float %d6, float %d7, i32 16)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %copy
copy:
  %j = phi i32 [%t, %store], [%next_j, %copy]
  %from = getelementptr float, ptr addrspace(3) %sums, i32 %j
  %to = getelementptr i32, ptr %out, i32 %j
  %sum = load float, ptr addrspace(3) %from
  %whole = fptosi float %sum to i32
  store i32 %whole, ptr %to
  %next_j = add i32 %j, %threads
  %copies = icmp ult i32 %next_j, 512
  br i1 %copies, label %copy, label %done
done:
  ret void
}

define internal half @number(i32 %i, i32 %modulus) {
  %square = mul i32 %i, %i
  %rest = urem i32 %square, %modulus
  %middle = lshr i32 %modulus, 1
  %centred = sub i32 %rest, %middle
  %number = sitofp i32 %centred to half
  ret half %number
}

; Global memory, the other layout, no strides, and a sum that is loaded.
define ptx_kernel void @columns(ptr %sums, ptr %factors) {
  %a = call {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>}
    @llvm.nvvm.wmma.m16n16k16.load.a.col.f16.p0(ptr %factors)
  %b = call {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>}
    @llvm.nvvm.wmma.m16n16k16.load.b.col.f16.p0(ptr %factors)
  %c = call {float, float, float, float, float, float, float, float} @llvm.nvvm.wmma.m16n16k16.load.c.row.f32.p0(ptr %sums)
  %a0 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %a, 0
  %a1 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %a, 1
  %a2 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %a, 2
  %a3 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %a, 3
  %a4 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %a, 4
  %a5 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %a, 5
  %a6 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %a, 6
  %a7 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %a, 7
  %b0 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %b, 0
  %b1 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %b, 1
  %b2 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %b, 2
  %b3 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %b, 3
  %b4 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %b, 4
  %b5 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %b, 5
  %b6 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %b, 6
  %b7 = extractvalue {<2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>} %b, 7
  %c0 = extractvalue {float, float, float, float, float, float, float, float} %c, 0
  %c1 = extractvalue {float, float, float, float, float, float, float, float} %c, 1
  %c2 = extractvalue {float, float, float, float, float, float, float, float} %c, 2
  %c3 = extractvalue {float, float, float, float, float, float, float, float} %c, 3
  %c4 = extractvalue {float, float, float, float, float, float, float, float} %c, 4
  %c5 = extractvalue {float, float, float, float, float, float, float, float} %c, 5
  %c6 = extractvalue {float, float, float, float, float, float, float, float} %c, 6
  %c7 = extractvalue {float, float, float, float, float, float, float, float} %c, 7
  %d = call {float, float, float, float, float, float, float, float} @llvm.nvvm.wmma.m16n16k16.mma.col.col.f32.f32(
    <2 x half> %a0, <2 x half> %a1, <2 x half> %a2, <2 x half> %a3, <2 x half> %a4, <2 x half> %a5, <2 x half> %a6, <2 x half> %a7,
    <2 x half> %b0, <2 x half> %b1, <2 x half> %b2, <2 x half> %b3, <2 x half> %b4, <2 x half> %b5, <2 x half> %b6, <2 x half> %b7,
    float %c0, float %c1, float %c2, float %c3, float %c4, float %c5, float %c6, float %c7)
  %d0 = extractvalue {float, float, float, float, float, float, float, float} %d, 0
  %d1 = extractvalue {float, float, float, float, float, float, float, float} %d, 1
  %d2 = extractvalue {float, float, float, float, float, float, float, float} %d, 2
  %d3 = extractvalue {float, float, float, float, float, float, float, float} %d, 3
  %d4 = extractvalue {float, float, float, float, float, float, float, float} %d, 4
  %d5 = extractvalue {float, float, float, float, float, float, float, float} %d, 5
  %d6 = extractvalue {float, float, float, float, float, float, float, float} %d, 6
  %d7 = extractvalue {float, float, float, float, float, float, float, float} %d, 7
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  call void @llvm.nvvm.wmma.m16n16k16.store.d.col.f32.p0(ptr %sums,
    float %d0, float %d1, float %d2, float %d3, float %d4, float %d5, float %d6, float %d7)
  ret void
}
