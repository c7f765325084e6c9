"""Builds the library and puts it in the wheel, however the wheel comes to be built."""

import platform
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LibraryHook(BuildHookInterface):  # type: ignore[type-arg]
    """Hatchling finds this class by its base."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if platform.system() != "Linux":
            raise SystemExit(f"Fuseline builds on Linux, and this is {platform.system()}.")
        if shutil.which("make") is None:
            raise SystemExit("Building Fuseline needs make, Go and a C compiler, and make is not on the PATH.")
        if subprocess.run(["make", "lib"], cwd=self.root, check=False).returncode:
            raise SystemExit("`make lib` failed, for the reason above.")

        # An editable install finds the library where make puts it.
        library = Path(self.root, "dist", "libfuseline.so")
        if version != "editable":
            for file in library, library.with_name("THIRD-PARTY-NOTICES"):
                build_data["force_include"][str(file)] = f"fuseline/{file.name}"

        # ctypes needs no particular Python.
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{_platform_tag(library)}"


def _platform_tag(library: Path) -> str:
    """Names the oldest glibc that has every symbol that the library asks for, so that pip refuses an older one."""
    minors = [int(minor) for minor in re.findall(rb"\0GLIBC_2\.(\d+)", library.read_bytes())]
    return f"manylinux_2_{max(17, *minors)}_{platform.machine()}" if minors else f"linux_{platform.machine()}"
