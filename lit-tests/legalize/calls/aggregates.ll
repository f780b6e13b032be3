; Calls pass arrays and mixed structs through memory, including the arrays that wide integers become.
; RUN: %drivers %s test 'u64[]=5,7' | FileCheck %s
; RUN: %legalize %s | FileCheck %s --check-prefix=LEGAL
; CHECK: test.0: 18446744073709551611 18446744073709551613
target triple = "spir64-unknown-unknown"

; LEGAL-DAG: define internal spir_func void @negate(ptr {{[^,]*}}, ptr {{[^,]*}})
define internal spir_func i128 @negate(i128 %x) noinline memory(none) {
  %negated = sub i128 0, %x
  ret i128 %negated
}

; An export keeps its signature.
; LEGAL-DAG: define spir_func { i8, i64 } @gap([2 x i64] {{[^,]*}})
; LEGAL-DAG: define internal spir_func void @gap.body(ptr {{[^,]*}}, ptr {{[^,]*}})
define spir_func { i8, i64 } @gap([2 x i64] %ends) noinline {
  %a = extractvalue [2 x i64] %ends, 0
  %b = extractvalue [2 x i64] %ends, 1
  %difference = sub i64 %b, %a
  %result = insertvalue { i8, i64 } zeroinitializer, i64 %difference, 1
  ret { i8, i64 } %result
}

define spir_kernel void @test(ptr addrspace(1) %data) {
  %wide = load i128, ptr addrspace(1) %data, align 8
  %negated = call spir_func i128 @negate(i128 %wide)
  store i128 %negated, ptr addrspace(1) %data, align 8
  %limbs = load [2 x i64], ptr addrspace(1) %data
  %result = call spir_func { i8, i64 } @gap([2 x i64] %limbs)
  %difference = extractvalue { i8, i64 } %result, 1
  %high = getelementptr i64, ptr addrspace(1) %data, i64 1
  store i64 %difference, ptr addrspace(1) %high
  ret void
}
