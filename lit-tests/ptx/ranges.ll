; Each register has its exact range: a test for its largest value stays, and one for any larger value folds.
; RUN: %typed %s | FileCheck %s --check-prefix=IR
; RUN: %opaque %s | FileCheck %s --check-prefix=IR
; RUN: %each-ptx %s PTX
target triple = "nvptx64-nvidia-cuda"

define internal void @test(ptr %out, i32 %value, i32 %largest) alwaysinline {
  %is_largest = icmp eq i32 %value, %largest
  br i1 %is_largest, label %reached, label %next
reached:
  store volatile i16 1111, ptr %out
  br label %next
next:
  %is_past = icmp ugt i32 %value, %largest
  br i1 %is_past, label %past, label %end
past:
  store volatile i16 2222, ptr %out
  br label %end
end:
  ret void
}

; IR: call i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !range ![[TID_X:[0-9]+]]
; PTX-LABEL: .entry tid_x(
; PTX-NOT: 2222
; PTX: 1111
; PTX-NOT: 2222
define ptx_kernel void @tid_x(ptr %out) {
  %value = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  call void @test(ptr %out, i32 %value, i32 1023)
  ret void
}

; IR: call i32 @llvm.nvvm.read.ptx.sreg.tid.y(), !range ![[TID_X]]{{$}}
; PTX-LABEL: .entry tid_y(
; PTX-NOT: 2222
; PTX: 1111
; PTX-NOT: 2222
define ptx_kernel void @tid_y(ptr %out) {
  %value = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  call void @test(ptr %out, i32 %value, i32 1023)
  ret void
}

; IR: call i32 @llvm.nvvm.read.ptx.sreg.tid.z(), !range ![[TID_Z:[0-9]+]]
; PTX-LABEL: .entry tid_z(
; PTX-NOT: 2222
; PTX: 1111
; PTX-NOT: 2222
define ptx_kernel void @tid_z(ptr %out) {
  %value = call i32 @llvm.nvvm.read.ptx.sreg.tid.z()
  call void @test(ptr %out, i32 %value, i32 63)
  ret void
}

; IR: call i32 @llvm.nvvm.read.ptx.sreg.ntid.x(), !range ![[NTID_X:[0-9]+]]
; PTX-LABEL: .entry ntid_x(
; PTX-NOT: 2222
; PTX: 1111
; PTX-NOT: 2222
define ptx_kernel void @ntid_x(ptr %out) {
  %value = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  call void @test(ptr %out, i32 %value, i32 1024)
  ret void
}

; IR: call i32 @llvm.nvvm.read.ptx.sreg.ntid.y(), !range ![[NTID_X]]{{$}}
; PTX-LABEL: .entry ntid_y(
; PTX-NOT: 2222
; PTX: 1111
; PTX-NOT: 2222
define ptx_kernel void @ntid_y(ptr %out) {
  %value = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()
  call void @test(ptr %out, i32 %value, i32 1024)
  ret void
}

; IR: call i32 @llvm.nvvm.read.ptx.sreg.ntid.z(), !range ![[NTID_Z:[0-9]+]]
; PTX-LABEL: .entry ntid_z(
; PTX-NOT: 2222
; PTX: 1111
; PTX-NOT: 2222
define ptx_kernel void @ntid_z(ptr %out) {
  %value = call i32 @llvm.nvvm.read.ptx.sreg.ntid.z()
  call void @test(ptr %out, i32 %value, i32 64)
  ret void
}

; IR: call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x(), !range ![[CTAID_X:[0-9]+]]
; PTX-LABEL: .entry ctaid_x(
; PTX-NOT: 2222
; PTX: 1111
; PTX-NOT: 2222
define ptx_kernel void @ctaid_x(ptr %out) {
  %value = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  call void @test(ptr %out, i32 %value, i32 2147483646)
  ret void
}

; IR: call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y(), !range ![[CTAID_Y:[0-9]+]]
; PTX-LABEL: .entry ctaid_y(
; PTX-NOT: 2222
; PTX: 1111
; PTX-NOT: 2222
define ptx_kernel void @ctaid_y(ptr %out) {
  %value = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  call void @test(ptr %out, i32 %value, i32 65534)
  ret void
}

; IR: call i32 @llvm.nvvm.read.ptx.sreg.ctaid.z(), !range ![[CTAID_Y]]{{$}}
; PTX-LABEL: .entry ctaid_z(
; PTX-NOT: 2222
; PTX: 1111
; PTX-NOT: 2222
define ptx_kernel void @ctaid_z(ptr %out) {
  %value = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.z()
  call void @test(ptr %out, i32 %value, i32 65534)
  ret void
}

; IR: call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x(), !range ![[NCTAID_X:[0-9]+]]
; PTX-LABEL: .entry nctaid_x(
; PTX-NOT: 2222
; PTX: 1111
; PTX-NOT: 2222
define ptx_kernel void @nctaid_x(ptr %out) {
  %value = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.x()
  call void @test(ptr %out, i32 %value, i32 2147483647)
  ret void
}

; IR: call i32 @llvm.nvvm.read.ptx.sreg.nctaid.y(), !range ![[NCTAID_Y:[0-9]+]]
; PTX-LABEL: .entry nctaid_y(
; PTX-NOT: 2222
; PTX: 1111
; PTX-NOT: 2222
define ptx_kernel void @nctaid_y(ptr %out) {
  %value = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.y()
  call void @test(ptr %out, i32 %value, i32 65535)
  ret void
}

; IR: call i32 @llvm.nvvm.read.ptx.sreg.nctaid.z(), !range ![[NCTAID_Y]]{{$}}
; PTX-LABEL: .entry nctaid_z(
; PTX-NOT: 2222
; PTX: 1111
; PTX-NOT: 2222
define ptx_kernel void @nctaid_z(ptr %out) {
  %value = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.z()
  call void @test(ptr %out, i32 %value, i32 65535)
  ret void
}

; IR: call i32 @llvm.nvvm.read.ptx.sreg.laneid(), !range ![[LANEID:[0-9]+]]
; PTX-LABEL: .entry laneid(
; PTX-NOT: 2222
; PTX: 1111
; PTX-NOT: 2222
define ptx_kernel void @laneid(ptr %out) {
  %value = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  call void @test(ptr %out, i32 %value, i32 31)
  ret void
}

; IR-DAG: ![[TID_X]] = !{i32 0, i32 1024}
; IR-DAG: ![[TID_Z]] = !{i32 0, i32 64}
; IR-DAG: ![[NTID_X]] = !{i32 1, i32 1025}
; IR-DAG: ![[NTID_Z]] = !{i32 1, i32 65}
; IR-DAG: ![[CTAID_X]] = !{i32 0, i32 2147483647}
; IR-DAG: ![[CTAID_Y]] = !{i32 0, i32 65535}
; IR-DAG: ![[NCTAID_X]] = !{i32 1, i32 -2147483648}
; IR-DAG: ![[NCTAID_Y]] = !{i32 1, i32 65536}
; IR-DAG: ![[LANEID]] = !{i32 0, i32 32}
