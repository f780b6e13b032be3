; `match`, in each form.
; DEFINE: %{launches} = together --global 32 --local 32 'x32[8]' + apart --global 12 --local 12 'x32[12]'
; RUN: %cuda-vs-opencl %s %{launches} | FileCheck %s
; RUN: %core %s %{launches} | FileCheck %s

; A device with real warps needs no shared memory.
; RUN: llvm-extract --func=apart %s -o %t.bc
; RUN: %shader %t.bc --device=+warps | not grep 'OpVariable .* Workgroup'

; A kernel whose threads stay together needs no rounds.
; RUN: llvm-extract --func=together %s -o %t.bc
; RUN: %shader %t.bc | FileCheck %s --check-prefix=EXCHANGE --implicit-check-not=warp.keys
; EXCHANGE: warp.values
target triple = "nvptx64-nvidia-cuda"

; The first two threads give their results.
; CHECK: together.0: 49249249 41041041 ffffffff 00000000 92492492 82082082 ffffffff 00000000
define ptx_kernel void @together(ptr %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %low = urem i32 %t, 3
  %high = and i32 %t, 1
  %part = insertelement <2 x i32> poison, i32 %low, i32 0
  %pair = insertelement <2 x i32> %part, i32 %high, i32 1
  %wide = bitcast <2 x i32> %pair to i64
  %by_word = call i32 @llvm.nvvm.match.any.sync.i32(i32 -1, i32 %low)
  %by_pair = call i32 @llvm.nvvm.match.any.sync.i64(i32 -1, i64 %wide)
  %same = call {i32, i1} @llvm.nvvm.match.all.sync.i32p(i32 -1, i32 5)
  %mixed = call {i32, i1} @llvm.nvvm.match.all.sync.i64p(i32 -1, i64 %wide)
  %all = extractvalue {i32, i1} %same, 0
  %agree = extractvalue {i32, i1} %mixed, 1
  %none = extractvalue {i32, i1} %mixed, 0
  %still_none = select i1 %agree, i32 1, i32 %none
  %writes = icmp ult i32 %t, 2
  br i1 %writes, label %write, label %done
write:
  %r0 = insertelement <4 x i32> poison, i32 %by_word, i32 0
  %r1 = insertelement <4 x i32> %r0, i32 %by_pair, i32 1
  %r2 = insertelement <4 x i32> %r1, i32 %all, i32 2
  %r3 = insertelement <4 x i32> %r2, i32 %still_none, i32 3
  %place = getelementptr <4 x i32>, ptr %out, i32 %t
  store <4 x i32> %r3, ptr %place
  br label %done
done:
  ret void
}

; The mask has the odd lanes, but one has returned and the warp is partial.
; CHECK: apart.0: 00000000 00000002 00000000 00000208 00000000 00000820 00000000 00000000 00000000 00000208 00000000 00000820
define ptx_kernel void @apart(ptr %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is_odd = trunc i32 %t to i1
  %stays = icmp ne i32 %t, 7
  %takes_part = and i1 %is_odd, %stays
  br i1 %takes_part, label %match, label %done
match:
  %value = urem i32 %t, 3
  %lanes = call i32 @llvm.nvvm.match.any.sync.i32(i32 u0xaaaaaaaa, i32 %value)
  %place = getelementptr i32, ptr %out, i32 %t
  store i32 %lanes, ptr %place
  br label %done
done:
  ret void
}
