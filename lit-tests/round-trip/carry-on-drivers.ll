; Carry and borrow at 0, 1 and the maximum in each width, and through a chain of limbs.
; Each work-item gives the low 8 bits of the sum, the carry, those of the difference, and the borrow.
; PoCL 7.1 lacks OpIAddCarry and OpISubBorrow, so Intel's driver runs the module, before and after a round trip.
; RUN: llvm-spirv-rs %s -o %t.spv
; RUN: %reverse %t.spv | llvm-spirv-rs -o %t.again.spv
; RUN: spirv-val %t.spv && spirv-val %t.again.spv
; RUN: %intel %t.spv edges8 --global 5 'i32[5]=0,0,1,-1,-1' 'i32[5]=0,1,-1,1,-1' 'u8[20]' | FileCheck %s
; RUN: %intel %t.again.spv edges8 --global 5 'i32[5]=0,0,1,-1,-1' 'i32[5]=0,1,-1,1,-1' 'u8[20]' | FileCheck %s
; RUN: %intel %t.spv edges16 --global 5 'i32[5]=0,0,1,-1,-1' 'i32[5]=0,1,-1,1,-1' 'u8[20]' | FileCheck %s
; RUN: %intel %t.again.spv edges16 --global 5 'i32[5]=0,0,1,-1,-1' 'i32[5]=0,1,-1,1,-1' 'u8[20]' | FileCheck %s
; RUN: %intel %t.spv edges32 --global 5 'i32[5]=0,0,1,-1,-1' 'i32[5]=0,1,-1,1,-1' 'u8[20]' | FileCheck %s
; RUN: %intel %t.again.spv edges32 --global 5 'i32[5]=0,0,1,-1,-1' 'i32[5]=0,1,-1,1,-1' 'u8[20]' | FileCheck %s
; RUN: %intel %t.spv edges64 --global 5 'i32[5]=0,0,1,-1,-1' 'i32[5]=0,1,-1,1,-1' 'u8[20]' | FileCheck %s
; RUN: %intel %t.again.spv edges64 --global 5 'i32[5]=0,0,1,-1,-1' 'i32[5]=0,1,-1,1,-1' 'u8[20]' | FileCheck %s
; CHECK: .2: 0 0 0 0 1 0 255 1 0 1 2 1 0 1 254 0 254 1 0 0
; RUN: %intel %t.spv chain --global 1 'i64[4]=-1,-1,5,0' 'i64[4]=1,0,-1,7' | FileCheck %s --check-prefix=CHAIN
; RUN: %intel %t.again.spv chain --global 1 'i64[4]=-1,-1,5,0' 'i64[4]=1,0,-1,7' | FileCheck %s --check-prefix=CHAIN
; CHAIN: chain.0: 0 0 5 8
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @edges8(ptr addrspace(1) %left, ptr addrspace(1) %right, ptr addrspace(1) %out) {
  %operands = call spir_func [2 x i32] @operands(ptr addrspace(1) %left, ptr addrspace(1) %right)
  %x = extractvalue [2 x i32] %operands, 0
  %y = extractvalue [2 x i32] %operands, 1
  %a = trunc i32 %x to i8
  %b = trunc i32 %y to i8
  %add = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %a, i8 %b)
  %sub = call { i8, i1 } @llvm.usub.with.overflow.i8(i8 %a, i8 %b)
  %sum = extractvalue { i8, i1 } %add, 0
  %carry = extractvalue { i8, i1 } %add, 1
  %difference = extractvalue { i8, i1 } %sub, 0
  %borrow = extractvalue { i8, i1 } %sub, 1
  %sum8 = bitcast i8 %sum to i8
  %difference8 = bitcast i8 %difference to i8
  call spir_func void @report(ptr addrspace(1) %out, i8 %sum8, i1 %carry, i8 %difference8, i1 %borrow)
  ret void
}

define spir_kernel void @edges16(ptr addrspace(1) %left, ptr addrspace(1) %right, ptr addrspace(1) %out) {
  %operands = call spir_func [2 x i32] @operands(ptr addrspace(1) %left, ptr addrspace(1) %right)
  %x = extractvalue [2 x i32] %operands, 0
  %y = extractvalue [2 x i32] %operands, 1
  %a = trunc i32 %x to i16
  %b = trunc i32 %y to i16
  %add = call { i16, i1 } @llvm.uadd.with.overflow.i16(i16 %a, i16 %b)
  %sub = call { i16, i1 } @llvm.usub.with.overflow.i16(i16 %a, i16 %b)
  %sum = extractvalue { i16, i1 } %add, 0
  %carry = extractvalue { i16, i1 } %add, 1
  %difference = extractvalue { i16, i1 } %sub, 0
  %borrow = extractvalue { i16, i1 } %sub, 1
  %sum8 = trunc i16 %sum to i8
  %difference8 = trunc i16 %difference to i8
  call spir_func void @report(ptr addrspace(1) %out, i8 %sum8, i1 %carry, i8 %difference8, i1 %borrow)
  ret void
}

define spir_kernel void @edges32(ptr addrspace(1) %left, ptr addrspace(1) %right, ptr addrspace(1) %out) {
  %operands = call spir_func [2 x i32] @operands(ptr addrspace(1) %left, ptr addrspace(1) %right)
  %x = extractvalue [2 x i32] %operands, 0
  %y = extractvalue [2 x i32] %operands, 1
  %a = bitcast i32 %x to i32
  %b = bitcast i32 %y to i32
  %add = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a, i32 %b)
  %sub = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %a, i32 %b)
  %sum = extractvalue { i32, i1 } %add, 0
  %carry = extractvalue { i32, i1 } %add, 1
  %difference = extractvalue { i32, i1 } %sub, 0
  %borrow = extractvalue { i32, i1 } %sub, 1
  %sum8 = trunc i32 %sum to i8
  %difference8 = trunc i32 %difference to i8
  call spir_func void @report(ptr addrspace(1) %out, i8 %sum8, i1 %carry, i8 %difference8, i1 %borrow)
  ret void
}

define spir_kernel void @edges64(ptr addrspace(1) %left, ptr addrspace(1) %right, ptr addrspace(1) %out) {
  %operands = call spir_func [2 x i32] @operands(ptr addrspace(1) %left, ptr addrspace(1) %right)
  %x = extractvalue [2 x i32] %operands, 0
  %y = extractvalue [2 x i32] %operands, 1
  %a = sext i32 %x to i64
  %b = sext i32 %y to i64
  %add = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %a, i64 %b)
  %sub = call { i64, i1 } @llvm.usub.with.overflow.i64(i64 %a, i64 %b)
  %sum = extractvalue { i64, i1 } %add, 0
  %carry = extractvalue { i64, i1 } %add, 1
  %difference = extractvalue { i64, i1 } %sub, 0
  %borrow = extractvalue { i64, i1 } %sub, 1
  %sum8 = trunc i64 %sum to i8
  %difference8 = trunc i64 %difference to i8
  call spir_func void @report(ptr addrspace(1) %out, i8 %sum8, i1 %carry, i8 %difference8, i1 %borrow)
  ret void
}

define internal spir_func [2 x i32] @operands(ptr addrspace(1) %left, ptr addrspace(1) %right) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at_left = getelementptr i32, ptr addrspace(1) %left, i64 %id
  %at_right = getelementptr i32, ptr addrspace(1) %right, i64 %id
  %a = load i32, ptr addrspace(1) %at_left
  %b = load i32, ptr addrspace(1) %at_right
  %first = insertvalue [2 x i32] poison, i32 %a, 0
  %both = insertvalue [2 x i32] %first, i32 %b, 1
  ret [2 x i32] %both
}

define internal spir_func void @report(ptr addrspace(1) %out, i8 %sum, i1 %carry, i8 %difference, i1 %borrow) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %carry8 = zext i1 %carry to i8
  %borrow8 = zext i1 %borrow to i8
  %one = insertelement <4 x i8> poison, i8 %sum, i32 0
  %two = insertelement <4 x i8> %one, i8 %carry8, i32 1
  %three = insertelement <4 x i8> %two, i8 %difference, i32 2
  %four = insertelement <4 x i8> %three, i8 %borrow8, i32 3
  %at = getelementptr <4 x i8>, ptr addrspace(1) %out, i64 %id
  store <4 x i8> %four, ptr addrspace(1) %at
  ret void
}

define spir_kernel void @chain(ptr addrspace(1) %left, ptr addrspace(1) %right) {
entry:
  br label %limb
limb:
  %index = phi i64 [ 0, %entry ], [ %next, %limb ]
  %carry = phi i1 [ false, %entry ], [ %carry_out, %limb ]
  %at_left = getelementptr i64, ptr addrspace(1) %left, i64 %index
  %at_right = getelementptr i64, ptr addrspace(1) %right, i64 %index
  %a = load i64, ptr addrspace(1) %at_left
  %b = load i64, ptr addrspace(1) %at_right
  %first = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %a, i64 %b)
  %partial = extractvalue { i64, i1 } %first, 0
  %carry_in = zext i1 %carry to i64
  %second = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %partial, i64 %carry_in)
  %sum = extractvalue { i64, i1 } %second, 0
  store i64 %sum, ptr addrspace(1) %at_left
  %first_carry = extractvalue { i64, i1 } %first, 1
  %second_carry = extractvalue { i64, i1 } %second, 1
  %carry_out = or i1 %first_carry, %second_carry
  %next = add i64 %index, 1
  %is_done = icmp eq i64 %next, 4
  br i1 %is_done, label %exit, label %limb
exit:
  ret void
}
