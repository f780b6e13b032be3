; A marker counts only on its own instruction in its own module.
; DEFINE: %{back} = %reverse %t.edited | FileCheck %s --implicit-check-not=spirv.gep --check-prefix
; RUN: llvm-spirv-rs %s -o %t.spv
; RUN: spirv-dis --raw-id %t.spv -o %t.spvasm

; Another tool renumbers the ids.
; RUN: spirv-as %t.spvasm -o %t.edited && %{back}=KEPT
; KEPT: getelementptr nuw i32, ptr addrspace(1) %base, i64 %index
; KEPT: getelementptr i32, ptr addrspace(1) %base, i64 %sum

; Another instruction changes; a marker is edited; a tool strips the names.
; RUN: sed 's/OpIAdd/OpISub/' %t.spvasm > %t.edited && %{back}=PLAIN
; RUN: sed 's/v1.nuw/v1.nusw_nuw/' %t.spvasm > %t.edited && %{back}=PLAIN
; RUN: spirv-opt --strip-debug %t.spv -o %t.edited && %{back}=PLAIN

; The marker moves to the other access chain.
; RUN: sed -e '/OpName.*"plain"/{s/".*//;h;d}' -e '/spirv.gep/{s/.*"spirv/"spirv/;H;x;s/\n//}' %t.spvasm > %t.edited
; RUN: grep -c 'OpName %[0-9]* "spirv.gep.v1.nuw' %t.edited | FileCheck %s --check-prefix=ONE
; RUN: %{back}=PLAIN
; ONE: {{^1$}}

; A user names a plain GEP with the very marker that it would have had.
; RUN: sed -n 's/.*\("spirv.gep[^"]*"\).*/s|%%marked|%%\1|; s|getelementptr nuw|getelementptr|/p' %t.spvasm > %t.sed
; RUN: sed -f %t.sed %s | llvm-spirv-rs -o %t.edited && %{back}=PLAIN

; PLAIN-COUNT-2: getelementptr i32,
target triple = "spir64-unknown-unknown"

define spir_func void @f(ptr addrspace(1) %base, i64 %index) {
  %marked = getelementptr nuw i32, ptr addrspace(1) %base, i64 %index
  store i32 1, ptr addrspace(1) %marked
  %sum = add i64 %index, 1
  %plain = getelementptr i32, ptr addrspace(1) %base, i64 %sum
  store i32 2, ptr addrspace(1) %plain
  ret void
}
