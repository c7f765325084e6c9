"""Builds the library and puts it in the wheel, however the wheel comes to be built."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Where the header of an ELF file names its processor, and the numbers that it has for them.
_MACHINE_FIELD = slice(18, 20)
_PROCESSORS = {62: "x86_64", 183: "aarch64"}


class LibraryHook(BuildHookInterface):  # type: ignore[type-arg]
    """Hatchling finds this class by its base."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # `make release` has built its libraries already, and one of them is for another processor.
        library = Path(self.root, os.environ.get("FUSELINE_WHEEL_LIBRARY") or self._build())

        # An editable install finds the library where make puts it.
        if version != "editable":
            for file in library, Path(self.root, "dist", "THIRD-PARTY-NOTICES"):
                build_data["force_include"][str(file)] = f"fuseline/{file.name}"

        # ctypes needs no particular Python.
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{_platform_tag(library)}"

    def _build(self) -> str:
        if platform.system() != "Linux":
            raise SystemExit(f"Fuseline builds on Linux, and this is {platform.system()}.")
        if shutil.which("make") is None:
            raise SystemExit("Building Fuseline needs make, Go and a C compiler, and make is not on the PATH.")
        if subprocess.run(["make", "lib"], cwd=self.root, check=False).returncode:
            raise SystemExit("`make lib` failed, for the reason above.")
        return "dist/libfuseline.so"


def _platform_tag(library: Path) -> str:
    """Names the library's processor, and the oldest glibc that has all its symbols, so that pip refuses any other."""
    contents = library.read_bytes()
    processor = _PROCESSORS[int.from_bytes(contents[_MACHINE_FIELD], "little")]
    minors = [int(minor) for minor in re.findall(rb"\0GLIBC_2\.(\d+)", contents)]
    return f"manylinux_2_{max(17, *minors)}_{processor}" if minors else f"linux_{processor}"
