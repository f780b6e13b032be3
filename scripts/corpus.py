"""The executable cases of a corpus, in the notation of run-kernel."""

import runpy
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Case:
    name: str
    source: Path
    # The words that follow the module's path, and what they must print.
    launches: list[str]
    expected: str


def cases(corpus: Path) -> list[Case]:
    """Each has a kernel `test(in, out)`. Line N of its `.expected` file is the output of launch N, in hexadecimal."""
    launch_input = runpy.run_path(str(corpus / "../scoreboard/opencl.py"))["launch_input"]
    found = []
    for source in sorted(corpus.glob("run/**/*.ll")):
        words, expected = [], ""
        for launch, line in enumerate(source.with_suffix(".expected").read_text().split()):
            output = bytes.fromhex(line)
            words += ["+", "test", f"in:x8[]={launch_input(launch).hex(',')}", f"x8[{len(output)}]"]
            expected += f"test.1: {output.hex(' ')}\n"
        found.append(Case(f"{source.parent.name}/{source.stem}", source, words[1:], expected))
    return found
