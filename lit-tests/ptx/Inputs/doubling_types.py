print('target triple = "nvptx64-nvidia-cuda"')
print("%t0 = type { i32 }")
for depth in range(1, 41):
    print(f"%t{depth} = type {{ %t{depth - 1}, %t{depth - 1} }}")
print("define %t40 @pass_on(%t40 %value) { ret %t40 %value }")
