"""Gathers the licences of everything that is linked into some of the workspace's programs.

Usage: licences.py BUILD.json FOLDER PACKAGE...

BUILD.json is what `cargo build --message-format=json` printed. FOLDER gets `licences/`, with a folder for each
component, and `copyright`, which lists them. A component whose licence cannot be found is an error.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
COMMON_LICENCES = Path("/usr/share/common-licenses")
# Start-up code and inline functions come from these however the libraries themselves are linked.
RUNTIME_LIBRARIES = ["libc.a", "libgcc.a", "libstdc++.a"]
# LLVM holds others' code under terms that its package's copyright file leaves out. These headers state them.
LLVM_HEADERS_WITH_TERMS = ["llvm/Support/ConvertUTF.h", "llvm/Support/xxhash.h"]


@dataclass
class Component:
    name: str
    version: str
    terms: str
    files: dict[str, Path]


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def linked_crates(programs: list[str]) -> list[Json]:
    """The packages that the programs depend on, less those that only run during the build."""
    host = output("rustc", "--print=host-tuple")
    metadata = json.loads(output("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", host))
    packages = {package["id"]: package for package in metadata["packages"]}
    dependencies = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    pending = [member for member in metadata["workspace_members"] if packages[member]["name"] in programs]
    linked: dict[str, Json] = {}
    while pending:
        package = packages[pending.pop()]
        if package["id"] in linked or any("proc-macro" in target["kind"] for target in package["targets"]):
            continue
        linked[package["id"]] = package
        for dependency in dependencies[package["id"]]:
            if any(use["kind"] is None for use in dependency["dep_kinds"]):
                pending.append(dependency["pkg"])
    return list(linked.values())


def crate(package: Json) -> Component:
    folder = Path(package["manifest_path"]).parent
    # The search is deep, because a crate may carry a C library.
    found = [path for path in folder.rglob("*") if LICENCE_FILE.match(path.name) and path.is_file()]
    files = {str(path.relative_to(folder)): path for path in found}
    terms = package["license"] or "see its files"
    # Some crates are published without the text. Rust comes with those of the usual licences.
    if not files:
        files = {path.name: path for path in rust_documents().glob("licenses/*") if path.stem in terms.split()}
        terms += "".join(f"\n  by {author}" for author in package["authors"])
    return Component(package["name"], package["version"], terms, files)


def rust_documents() -> Path:
    return Path(output("rustc", "--print=sysroot")) / "share/doc/rust"


def standard_library() -> Component:
    folder = rust_documents()
    paths = [folder / "COPYRIGHT-library.html", *folder.glob("licenses/*")]
    files = {str(path.relative_to(folder)): path for path in paths}
    return Component("rust-std", output("rustc", "--version").split()[1], "MIT OR Apache-2.0, and others", files)


def static_libraries(messages: Iterable[Json]) -> Iterator[Path]:
    """The archives that these build scripts link, except those that they compiled from their crates' own source."""
    for message in messages:
        folders = [Path(entry.split("=", 1)[-1]) for entry in message["linked_paths"]]
        for library in message["linked_libs"]:
            if library.startswith("static"):
                name = library.split("=", 1)[1]
                file = name if name.endswith(".a") else f"lib{name}.a"
                path = next((folder / file for folder in folders if (folder / file).exists()), None)
                if path is None:
                    yield compiler_library(file)
                elif not path.is_relative_to(message["out_dir"]):
                    yield path


def compiler_library(file: str) -> Path:
    return Path(output("c++", f"-print-file-name={file}"))


def system_packages(libraries: Iterable[Path]) -> Iterator[Component]:
    """The distribution's packages that own these files."""
    lines = output("dpkg-query", "--search", *{library.resolve() for library in libraries}).splitlines()
    for owner in {line.split(": ")[0] for line in lines}:
        name, version = output("dpkg-query", "--show", "--showformat=${Package} ${Version}", owner).split()
        statement = Path("/usr/share/doc", name, "copyright")
        if not statement.exists():
            sys.exit(f"error: {statement} is missing; let dpkg install /usr/share/doc, and reinstall {name}")
        files = {"copyright": statement}
        for cited in re.findall(rf"{COMMON_LICENCES}/([\w.-]*\w)", statement.read_text()):
            if (COMMON_LICENCES / cited).exists():
                files[cited] = COMMON_LICENCES / cited
        for path in output("dpkg-query", "--listfiles", owner).splitlines():
            if path.endswith(tuple(LLVM_HEADERS_WITH_TERMS)):
                files[Path(path).name] = Path(path)
        yield Component(name, version, "see its copyright file", files)


def write(components: list[Component], own_terms: str | None, folder: Path) -> None:
    lines = [
        f"llvm-spirv-rs is under {own_terms}." if own_terms else "llvm-spirv-rs itself states no licence.",
        "",
        "Its programs and libraries contain the following. The folder licences, beside",
        "this file, has their notices and terms. Debian also has the Apache licence in",
        f"{COMMON_LICENCES}/Apache-2.0.",
        "",
    ]
    for component in sorted(components, key=lambda component: (component.name, component.version)):
        if not component.files:
            sys.exit(f"error: {component.name} {component.version} comes with no licence text")
        lines.append(f"{component.name} {component.version}: {component.terms}")
        for name, source in component.files.items():
            copy = folder / "licences" / f"{component.name}-{component.version.split(':')[-1]}" / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(source.read_bytes())
    (folder / "copyright").write_text("\n".join(lines) + "\n")


def main() -> None:
    build_log, folder, *programs = sys.argv[1:]
    crates = linked_crates(programs)
    ids = {package["id"] for package in crates}
    messages = map(json.loads, Path(build_log).read_text().splitlines())
    scripts = [each for each in messages if each["reason"] == "build-script-executed" and each["package_id"] in ids]
    components = [
        *(crate(package) for package in crates if package["source"]),
        standard_library(),
        *system_packages([*static_libraries(scripts), *map(compiler_library, RUNTIME_LIBRARIES)]),
    ]
    own_terms = next(package["license"] for package in crates if package["name"] == programs[0])
    write(components, own_terms, Path(folder))


if __name__ == "__main__":
    main()
