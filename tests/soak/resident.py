"""The resident memory of a process, as the kernel counts it. A sampler would miss a short peak."""

import re
from pathlib import Path


def take_peak(process: int) -> float:
    """Returns the most megabytes that it has had since the last call, or since it started."""
    folder = Path("/proc", str(process))
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+) kB", (folder / "status").read_text())

    (folder / "clear_refs").write_text("5")
    return int(kilobytes) / 1024
