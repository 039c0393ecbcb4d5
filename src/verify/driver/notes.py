"""What one render read and did."""

from __future__ import annotations

from collections import Counter
from typing import Any


class Notes:
    def __init__(self) -> None:
        self.answers: set[tuple[str, str]] = set()
        self.locations: set[str] = set()
        # Each of the next three starts with the SLS that was being rendered.
        self.files: set[tuple[str, str]] = set()
        self.pillar_reads: set[tuple[str, str]] = set()
        self.probes: set[tuple[str, str, int]] = set()
        self.choices: set[tuple[str, str, tuple[str, ...], tuple[str, ...]]] = set()
        self.stand_ins: Counter[str] = Counter()

    def forget(self, failed: set[str]) -> list[str]:
        """Drops what these SLS files rendered, as Salt did, and gives the files that they read."""
        paths = sorted({path for sls, path in self.files if sls in failed})
        self.files = {each for each in self.files if each[0] not in failed}
        self.probes = {each for each in self.probes if each[0] not in failed}
        return paths

    def report(self) -> dict[str, Any]:
        probes: dict[str, set[int]] = {}
        for _, path, probe in self.probes:
            probes.setdefault(path, set()).add(probe)
        return {
            "answers": sorted(self.answers),
            "locations": sorted(self.locations),
            "files": sorted(self.files),
            "pillarReads": sorted(self.pillar_reads),
            "probes": [[path, sorted(passed)] for path, passed in probes.items()],
            "choices": [dict(zip(("by", "key", "rows", "taken"), each)) for each in sorted(self.choices)],
            "standIns": sorted(+self.stand_ins),
        }
