; Before sm_100, libNVVM would silently leave out the store of a half that is passed or returned.
; RUN: %each-ptx %s CHECK
; RUN: %cuda %s caller 'x16[]=3c00,0' | FileCheck %s --check-prefix=RESULT
; RESULT: caller.0: 4400 4000
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: twice(
; CHECK: st.param.b{{16|32}}
define half @twice(half %x) noinline {
  %sum = fadd half %x, %x
  ret half %sum
}

; CHECK-LABEL: again(
; CHECK: st.param.b{{16|32}}
define { half, i32 } @again({ half, i32 } %pair) noinline {
  %x = extractvalue { half, i32 } %pair, 0
  %sum = fadd half %x, %x
  %result = insertvalue { half, i32 } %pair, half %sum, 0
  ret { half, i32 } %result
}

; CHECK-LABEL: .entry caller(
; CHECK: st.param.b{{16|32}} [param0{{(\+0)?}}],
; CHECK: st.param.b{{16|32}} [param0{{(\+0)?}}],
define ptx_kernel void @caller(ptr %values) {
  %one = load half, ptr %values
  %two = call half @twice(half %one)
  %pair = insertvalue { half, i32 } zeroinitializer, half %two, 0
  %result = call { half, i32 } @again({ half, i32 } %pair)
  %four = extractvalue { half, i32 } %result, 0
  store half %four, ptr %values
  %second = getelementptr half, ptr %values, i64 1
  store half %two, ptr %second
  ret void
}

; The optimiser may pass the value in place of its address.
define internal void @double(ptr noalias readonly %from, ptr %to) noinline {
  %x = load half, ptr %from
  %sum = fadd half %x, %x
  store half %sum, ptr %to
  ret void
}

; CHECK-LABEL: .entry by_address(
; CHECK: st.param.b{{[0-9]+}} [param0
define ptx_kernel void @by_address(ptr %out, half %x) {
  %own = alloca half
  store half %x, ptr %own
  call void @double(ptr %own, ptr %out)
  ret void
}
