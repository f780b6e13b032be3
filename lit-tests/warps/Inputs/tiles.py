"""Prints what the kernels of ../tiles.ll leave in their buffers: tiles.py SIDE"""

import sys
from itertools import product

side = range(int(sys.argv[1]))
a = [i * i % 17 - 8 for i in range(1024)]
b = [i * i % 11 - 5 for i in range(1024)]
sums = [0] * 512
for warp, step, row, column in product(range(2), range(2), side, side):
    terms = (a[512 * warp + 16 * step + 24 * row + k] * b[384 * step + 24 * k + column] for k in side)
    place = 256 * warp + 16 * row + column
    sums[place] = 2 * sums[place] + sum(terms)
print("rows.0:", *sums)

factors = [1, 2, 3, -1, -2, 4, 5] * 37
sums = list(range(1, 257))
for row, column in product(side, side):
    terms = (factors[16 * k + row] * factors[16 * column + k] for k in side)
    sums[16 * column + row] = 16 * row + column + 1 + sum(terms)
print("columns.0:", *sums)
