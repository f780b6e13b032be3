; The functions that kernels_device::runtime declares, other than atomics and fences.
target triple = "nvptx64-nvidia-cuda"

@__kernels_dynamic = external addrspace(3) global [0 x i8], align 32

define ptr @__kernels_dynamic_shared() alwaysinline {
  ret ptr addrspacecast (ptr addrspace(3) @__kernels_dynamic to ptr)
}

define void @__kernels_barrier() alwaysinline {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

define i32 @__kernels_barrier_any(i32 %vote) alwaysinline {
  %bit = icmp ne i32 %vote, 0
  %any = call i1 @llvm.nvvm.barrier.cta.red.or.aligned.all(i32 0, i1 %bit)
  %result = zext i1 %any to i32
  ret i32 %result
}

declare i32 @__kernels_present_lanes() convergent nounwind willreturn memory(inaccessiblemem: readwrite)

define i32 @__kernels_active_lanes() alwaysinline {
  %result = call i32 @llvm.nvvm.activemask()
  ret i32 %result
}

define i32 @__kernels_lanes_shuffle(i32 %lanes, i32 %value, i32 %source) alwaysinline {
  %result = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 %lanes, i32 %value, i32 %source, i32 31)
  ret i32 %result
}

define i32 @__kernels_lanes_shuffle_xor(i32 %lanes, i32 %value, i32 %mask) alwaysinline {
  %result = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 %lanes, i32 %value, i32 %mask, i32 31)
  ret i32 %result
}

define i32 @__kernels_lanes_ballot(i32 %lanes, i32 %vote) alwaysinline {
  %bit = icmp ne i32 %vote, 0
  %result = call i32 @llvm.nvvm.vote.ballot.sync(i32 %lanes, i1 %bit)
  ret i32 %result
}

define i32 @__kernels_lanes_match_32(i32 %lanes, i32 %value) alwaysinline {
  %result = call i32 @llvm.nvvm.match.any.sync.i32(i32 %lanes, i32 %value)
  ret i32 %result
}

define i32 @__kernels_lanes_match_64(i32 %lanes, i64 %value) alwaysinline {
  %result = call i32 @llvm.nvvm.match.any.sync.i64(i32 %lanes, i64 %value)
  ret i32 %result
}

define void @__kernels_lanes_sync(i32 %lanes) alwaysinline {
  call void @llvm.nvvm.bar.warp.sync(i32 %lanes)
  ret void
}

; The first ABI has these two instead.
define i32 @__kernels_shuffle(i32 %value, i32 %lane) alwaysinline {
  %result = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %value, i32 %lane, i32 31)
  ret i32 %result
}

define i32 @__kernels_ballot(i32 %vote) alwaysinline {
  %bit = icmp ne i32 %vote, 0
  %result = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %bit)
  ret i32 %result
}

define i32 @__kernels_thread_in_block(i32 %axis) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
  %result = call i32 @__kernels_pick(i32 %axis, i32 %x, i32 %y, i32 %z)
  ret i32 %result
}

define i32 @__kernels_block_size(i32 %axis) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.ntid.z()
  %result = call i32 @__kernels_pick(i32 %axis, i32 %x, i32 %y, i32 %z)
  ret i32 %result
}

define i32 @__kernels_block_in_grid(i32 %axis) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.z()
  %result = call i32 @__kernels_pick(i32 %axis, i32 %x, i32 %y, i32 %z)
  ret i32 %result
}

define i32 @__kernels_block_count(i32 %axis) alwaysinline {
  %x = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  %y = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.y()
  %z = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.z()
  %result = call i32 @__kernels_pick(i32 %axis, i32 %x, i32 %y, i32 %z)
  ret i32 %result
}

define internal i32 @__kernels_pick(i32 %axis, i32 %x, i32 %y, i32 %z) alwaysinline {
  %is_x = icmp eq i32 %axis, 0
  %is_y = icmp eq i32 %axis, 1
  %other = select i1 %is_y, i32 %y, i32 %z
  %result = select i1 %is_x, i32 %x, i32 %other
  ret i32 %result
}

; Each of these two has a general form and one for narrow entry points.
attributes #0 = { noinline nounwind willreturn speculatable memory(none) }

define range(i64 0, 2199023255552) i64 @__kernels_thread_in_grid(i32 %axis) #0 {
  %block = call i32 @__kernels_block_in_grid(i32 %axis)
  %size = call i32 @__kernels_block_size(i32 %axis)
  %thread = call i32 @__kernels_thread_in_block(i32 %axis)
  %wide_block = zext nneg i32 %block to i64
  %wide_size = zext nneg i32 %size to i64
  %wide_thread = zext nneg i32 %thread to i64
  %first = mul nuw nsw i64 %wide_block, %wide_size
  %result = add nuw nsw i64 %first, %wide_thread
  ret i64 %result
}

define i64 @__kernels_narrow_thread_in_grid(i32 %axis) #0 {
  %block = call i32 @__kernels_block_in_grid(i32 %axis)
  %size = call i32 @__kernels_block_size(i32 %axis)
  %thread = call i32 @__kernels_thread_in_block(i32 %axis)
  %first = mul nuw nsw i32 %block, %size
  %sum = add nuw nsw i32 %first, %thread
  %result = zext nneg i32 %sum to i64
  ret i64 %result
}

define range(i64 1, 2199023255552) i64 @__kernels_grid_size(i32 %axis) #0 {
  %blocks = call i32 @__kernels_block_count(i32 %axis)
  %size = call i32 @__kernels_block_size(i32 %axis)
  %wide_blocks = zext nneg i32 %blocks to i64
  %wide_size = zext nneg i32 %size to i64
  %result = mul nuw nsw i64 %wide_blocks, %wide_size
  ret i64 %result
}

define i64 @__kernels_narrow_grid_size(i32 %axis) #0 {
  %blocks = call i32 @__kernels_block_count(i32 %axis)
  %size = call i32 @__kernels_block_size(i32 %axis)
  %product = mul nuw nsw i32 %blocks, %size
  %result = zext nneg i32 %product to i64
  ret i64 %result
}

define i32 @__kernels_dot_u8(i32 %a, i32 %b, i32 %sum) alwaysinline {
  %result = call i32 @llvm.nvvm.idp4a.u.u(i32 %a, i32 %b, i32 %sum)
  ret i32 %result
}

define i32 @__kernels_dot_i8(i32 %a, i32 %b, i32 %sum) alwaysinline {
  %result = call i32 @llvm.nvvm.idp4a.s.s(i32 %a, i32 %b, i32 %sum)
  ret i32 %result
}

define i32 @__kernels_dot_u8_i8(i32 %a, i32 %b, i32 %sum) alwaysinline {
  %result = call i32 @llvm.nvvm.idp4a.u.s(i32 %a, i32 %b, i32 %sum)
  ret i32 %result
}

define i64 @__kernels_clock() alwaysinline {
  %result = call i64 @llvm.nvvm.read.ptx.sreg.clock64()
  ret i64 %result
}

; These take the place of functions in the crates `libm` and `half`.
define float @__kernels_sqrt_32(float %x) alwaysinline {
  %result = call float @llvm.sqrt.f32(float %x)
  ret float %result
}

define double @__kernels_sqrt_64(double %x) alwaysinline {
  %result = call double @llvm.sqrt.f64(double %x)
  ret double %result
}

define float @__kernels_fma_32(float %x, float %y, float %z) alwaysinline {
  %result = call float @llvm.fma.f32(float %x, float %y, float %z)
  ret float %result
}

define float @__kernels_f16_to_f32(i16 %bits) alwaysinline {
  %half = bitcast i16 %bits to half
  %result = fpext half %half to float
  ret float %result
}

define i16 @__kernels_f32_to_f16(float %value) alwaysinline {
  %half = fptrunc float %value to half
  %result = bitcast half %half to i16
  ret i16 %result
}

define float @__kernels_bf16_to_f32(i16 %bits) alwaysinline {
  %wide = zext i16 %bits to i32
  %high = shl nuw i32 %wide, 16
  %result = bitcast i32 %high to float
  ret float %result
}

declare i16 @"__kernels_ptx cvt.rn.bf16.f32 %0, %1;"(float) nounwind willreturn memory(none)

define i16 @__kernels_f32_to_bf16(float %value) alwaysinline {
  %result = call i16 @"__kernels_ptx cvt.rn.bf16.f32 %0, %1;"(float %value)
  ret i16 %result
}

; An intrinsic takes only structs without names, so those are spelt out.
define void @__kernels_matrix_add_product(ptr %sum, ptr %a, i32 %a_stride, ptr %b, i32 %b_stride) alwaysinline {
  %old = load { float, float, float, float, float, float, float, float }, ptr %sum
  %new = call { float, float, float, float, float, float, float, float } @__kernels_tile_product({ float, float, float, float, float, float, float, float } %old, ptr %a, i32 %a_stride, ptr %b, i32 %b_stride)
  store { float, float, float, float, float, float, float, float } %new, ptr %sum
  ret void
}

define { float, float, float, float, float, float, float, float } @__kernels_tile_product({ float, float, float, float, float, float, float, float } %s, ptr %a_start, i32 %a_stride, ptr %b_start, i32 %b_stride) noinline {
  %a = call { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } @llvm.nvvm.wmma.m16n16k16.load.a.row.stride.f16.p0(ptr %a_start, i32 %a_stride)
  %b = call { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } @llvm.nvvm.wmma.m16n16k16.load.b.row.stride.f16.p0(ptr %b_start, i32 %b_stride)
  %a0 = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %a, 0
  %a1 = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %a, 1
  %a2 = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %a, 2
  %a3 = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %a, 3
  %a4 = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %a, 4
  %a5 = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %a, 5
  %a6 = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %a, 6
  %a7 = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %a, 7
  %b0 = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %b, 0
  %b1 = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %b, 1
  %b2 = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %b, 2
  %b3 = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %b, 3
  %b4 = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %b, 4
  %b5 = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %b, 5
  %b6 = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %b, 6
  %b7 = extractvalue { <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half>, <2 x half> } %b, 7
  %s0 = extractvalue { float, float, float, float, float, float, float, float } %s, 0
  %s1 = extractvalue { float, float, float, float, float, float, float, float } %s, 1
  %s2 = extractvalue { float, float, float, float, float, float, float, float } %s, 2
  %s3 = extractvalue { float, float, float, float, float, float, float, float } %s, 3
  %s4 = extractvalue { float, float, float, float, float, float, float, float } %s, 4
  %s5 = extractvalue { float, float, float, float, float, float, float, float } %s, 5
  %s6 = extractvalue { float, float, float, float, float, float, float, float } %s, 6
  %s7 = extractvalue { float, float, float, float, float, float, float, float } %s, 7
  %result = call { float, float, float, float, float, float, float, float } @llvm.nvvm.wmma.m16n16k16.mma.row.row.f32.f32(
    <2 x half> %a0, <2 x half> %a1, <2 x half> %a2, <2 x half> %a3,
    <2 x half> %a4, <2 x half> %a5, <2 x half> %a6, <2 x half> %a7,
    <2 x half> %b0, <2 x half> %b1, <2 x half> %b2, <2 x half> %b3,
    <2 x half> %b4, <2 x half> %b5, <2 x half> %b6, <2 x half> %b7,
    float %s0, float %s1, float %s2, float %s3, float %s4, float %s5, float %s6, float %s7)
  ret { float, float, float, float, float, float, float, float } %result
}

define void @__kernels_matrix_store(ptr %sum, ptr %to, i32 %stride) alwaysinline {
  %s = load { float, float, float, float, float, float, float, float }, ptr %sum
  %s0 = extractvalue { float, float, float, float, float, float, float, float } %s, 0
  %s1 = extractvalue { float, float, float, float, float, float, float, float } %s, 1
  %s2 = extractvalue { float, float, float, float, float, float, float, float } %s, 2
  %s3 = extractvalue { float, float, float, float, float, float, float, float } %s, 3
  %s4 = extractvalue { float, float, float, float, float, float, float, float } %s, 4
  %s5 = extractvalue { float, float, float, float, float, float, float, float } %s, 5
  %s6 = extractvalue { float, float, float, float, float, float, float, float } %s, 6
  %s7 = extractvalue { float, float, float, float, float, float, float, float } %s, 7
  call void @llvm.nvvm.wmma.m16n16k16.store.d.row.stride.f32.p0(ptr %to,
    float %s0, float %s1, float %s2, float %s3, float %s4, float %s5, float %s6, float %s7, i32 %stride)
  ret void
}
