; SPIRV-Tools cannot parse these operands, so spirv-val is not asked.
; RUN: %{translator} %s --spirv-ext=+SPV_INTEL_loop_fuse,+SPV_INTEL_fpga_loop_controls -S -o %t.spvasm
; RUN: FileCheck %s < %t.spvasm
; RUN: %{translator} -r %t.spvasm -S -o - | FileCheck %s --check-prefix=BACK

; CHECK: FuseLoopsInFunction{{[A-Z]+}} 3 0
; CHECK: OpLoopMerge {{.*}} 4 0 1 2 4294967295 4294967295 7{{$}}

; BACK: !loop_fuse [[FUSE:![0-9]+]]
; BACK-DAG: [[FUSE]] = !{i32 3, i32 0}
; BACK-DAG: !{!"llvm.loop.intel.loopcount_min", i64 4}
; BACK-DAG: !{!"llvm.loop.intel.loopcount_max", i64 8589934593}
; BACK-DAG: !{!"llvm.loop.intel.max_reinvocation_delay.count", i32 7}
; BACK-NOT: loopcount_avg

target triple = "spir64"

define spir_func void @spin(i1 %again) !loop_fuse !{i32 3, i32 0} {
  br label %loop
loop:
  br i1 %again, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !1, !2, !3}
!1 = !{!"llvm.loop.intel.loopcount_min", i64 4}
!2 = !{!"llvm.loop.intel.loopcount_max", i64 8589934593}
!3 = !{!"llvm.loop.intel.max_reinvocation_delay.count", i32 7}
