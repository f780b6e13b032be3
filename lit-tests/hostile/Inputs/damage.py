"""damage.py FILE FOLDER COUNT: writes copies of a file with a few bytes changed, the same ones each time."""

import random
import sys
from pathlib import Path

original, folder, count = Path(sys.argv[1]).read_bytes(), Path(sys.argv[2]), int(sys.argv[3])
folder.mkdir(parents=True, exist_ok=True)
for seed in range(count):
    rng, damaged = random.Random(seed), bytearray(original)
    for _ in range(rng.randint(1, 3)):
        damaged[rng.randrange(4, len(damaged))] ^= 1 << rng.randrange(8)
    (folder / str(seed)).write_bytes(damaged)
