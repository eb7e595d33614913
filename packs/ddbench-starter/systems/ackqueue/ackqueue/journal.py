"""The record of every message published and acknowledged."""

import json
import os
from pathlib import Path

from .protocol import encode


class Journal:
    def __init__(self, folder):
        Path(folder).mkdir(parents=True, exist_ok=True)
        self.path = Path(folder) / "journal.jsonl"
        self.path.touch()

    def replay(self):
        data = self.path.read_bytes()
        # A last line with no newline was cut short, and never confirmed.
        whole = data[: data.rfind(b"\n") + 1]
        os.truncate(self.path, len(whole))
        return [json.loads(line) for line in whole.splitlines()]

    def append(self, record):
        with open(self.path, "ab") as file:
            file.write(encode(record))
            file.flush()
            os.fsync(file.fileno())
