; RUN: %drivers %s carries --global 1 'u32[4]=4294967295,1,1,2' + labels --global 1 'u32[2]=4,3' \
; RUN:   + guards --global 2 --local 2 'u32[2]=5,6' + first_lane --global 32 --local 32 'u32[32]=0..' | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; The carry, and a register that is declared outside braces, pass from one statement to the next.
; CHECK: carries.0: 0 4 1 2
define ptx_kernel void @carries(ptr %p) {
  %words = call {i32, i32, i32, i32} asm sideeffect "ld.v4.u32 {$0, $1, $2, $3}, [$4];", "=r,=r,=r,=r,l"(ptr %p)
  %a0 = extractvalue {i32, i32, i32, i32} %words, 0
  %a1 = extractvalue {i32, i32, i32, i32} %words, 1
  %b0 = extractvalue {i32, i32, i32, i32} %words, 2
  %b1 = extractvalue {i32, i32, i32, i32} %words, 3
  call void asm sideeffect ".reg .u32 low; add.cc.u32 low, $0, $1;", "r,r"(i32 %a0, i32 %b0)
  %high = call i32 asm sideeffect "addc.u32 $0, $1, $2;", "=r,r,r"(i32 %a1, i32 %b1)
  call void asm sideeffect "st.global.u32 [$0], low; st.u32 [$0+$2], $1;", "l,r,n,~{memory}"(ptr %p, i32 %high, i32 4)
  ret void
}

; Factorials, by the same text twice.
; CHECK: labels.0: 24 6
define ptx_kernel void @labels(ptr %p) {
  %q = getelementptr i32, ptr %p, i32 1
  %m = load i32, ptr %p
  %n = load i32, ptr %q
  %x = call i32 asm "{ .reg .pred more; .reg .u32 left; mov.u32 left, $2; $$again${:uid}: mul.lo.u32 $0, $1, left; sub.u32 left, left, 1; setp.gt.u32 more, left, 1; @more bra $$again${:uid}; }", "=r,0,r"(i32 1, i32 %m)
  %y = call i32 asm "{ .reg .pred more; .reg .u32 left; mov.u32 left, $2; $$again${:uid}: mul.lo.u32 $0, $1, left; sub.u32 left, left, 1; setp.gt.u32 more, left, 1; @more bra $$again${:uid}; }", "=r,0,r"(i32 1, i32 %n)
  store i32 %x, ptr %p
  store i32 %y, ptr %q
  ret void
}

; Thread 0 neither loads nor adds.
; CHECK: guards.0: 70 106
define ptx_kernel void @guards(ptr addrspace(1) %p) {
  %t = call i32 asm "mov.u32 $0, %tid.x;", "=r"()
  %is_second = trunc i32 %t to i1
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %t
  %got = call i32 asm sideeffect "mov.u32 $0, 70; @$2 ld.global.b32 { $0 }, [ $1 + 0 ]; @$2 add.u32 $0, $0, 100;", "=r,l,b"(ptr addrspace(1) %own, i1 %is_second)
  store i32 %got, ptr addrspace(1) %own
  ret void
}

; The other lanes' only effect is on the shuffle, and they must still run.
; CHECK: first_lane.0: 31 1 2
define ptx_kernel void @first_lane(ptr %p) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i32, ptr %p, i32 %t
  %value = load i32, ptr %own
  %last = call i32 asm sideeffect "shfl.sync.bfly.b32 $0, $1, 31, 31, -1;", "=r,r"(i32 %value)
  %is_first = icmp eq i32 %t, 0
  br i1 %is_first, label %write, label %done
write:
  store i32 %last, ptr %p
  br label %done
done:
  ret void
}
