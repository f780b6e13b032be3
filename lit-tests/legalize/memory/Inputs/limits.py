"""Prints a module that is past three of SPIR-V's limits."""

ELEMENTS, CASES, PARAMETERS = 140_000, 17_000, 300

table = ", ".join(f"i8 {index % 251}" for index in range(ELEMENTS))
cases = " ".join(f"i32 {case}, label %{'odd' if case % 2 else 'even'}" for case in range(CASES))
parameters = ", ".join(f"i32 %p{index}" for index in range(PARAMETERS))
sums = "\n".join(f"  %s{index + 1} = add i32 %s{index}, %p{index}" for index in range(PARAMETERS))
terms = "\n".join(f"  %p{index} = add i32 %c, {index}" for index in range(PARAMETERS))

print(f"""
target triple = "spir64-unknown-unknown"
@table = internal addrspace(2) constant {{ i32, [{ELEMENTS} x i8] }} {{ i32 0, [{ELEMENTS} x i8] [{table}] }}

define internal spir_func i32 @sum({parameters}) {{
  %s0 = add i32 0, 0
{sums}
  ret i32 %s{PARAMETERS}
}}

define spir_kernel void @test(ptr addrspace(1) %pa) {{
entry:
  %pb = getelementptr i32, ptr addrspace(1) %pa, i32 1
  %pc = getelementptr i32, ptr addrspace(1) %pa, i32 2
  %a = load i32, ptr addrspace(1) %pa
  %b = load i32, ptr addrspace(1) %pb
  %c = load i32, ptr addrspace(1) %pc
  %place = getelementptr {{ i32, [{ELEMENTS} x i8] }}, ptr addrspace(2) @table, i32 0, i32 1, i32 %a
  %byte = load i8, ptr addrspace(2) %place
  %element = zext i8 %byte to i32
  store i32 %element, ptr addrspace(1) %pa
{terms}
  %sum = call spir_func i32 @sum({parameters})
  store i32 %sum, ptr addrspace(1) %pc
  switch i32 %b, label %done [{cases}]
odd:
  br label %done
even:
  br label %done
done:
  %parity = phi i32 [-1, %entry], [1, %odd], [0, %even]
  store i32 %parity, ptr addrspace(1) %pb
  ret void
}}""")
