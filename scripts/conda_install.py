"""Install conda-forge packages into a folder, on a machine that has no conda."""

import argparse
import asyncio
import os

import rattler


async def install(prefix: str, specs: list[str]) -> None:
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, execute_link_scripts=True, show_progress=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix")
    parser.add_argument("specs", nargs="+", metavar="NAME=VERSION")
    arguments = parser.parse_args()
    asyncio.run(install(arguments.prefix, arguments.specs))
    # rattler's threads outlive the call, and can crash an interpreter that is shutting down.
    os._exit(0)
