"""A file of JSON records that survives a crash."""

import json
import os
from pathlib import Path


def write_atomically(path, data):
    temporary = path.with_name(path.name + ".tmp")
    with open(temporary, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    os.replace(temporary, path)


def encode(record):
    return json.dumps(record).encode() + b"\n"


class Journal:
    def __init__(self, path):
        self.path = Path(path)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch()
        self.appended = 0  # since the last rewrite

    def replay(self):
        data = self.path.read_bytes()
        # A last line with no newline was cut short, and never acknowledged.
        whole = data[: data.rfind(b"\n") + 1]
        os.truncate(self.path, len(whole))
        records = [json.loads(line) for line in whole.splitlines()]
        self.appended = len(records)
        return records

    def append(self, record):
        with open(self.path, "ab") as file:
            file.write(encode(record))
            file.flush()
            os.fsync(file.fileno())
        self.appended += 1

    def rewrite(self, records):
        write_atomically(self.path, b"".join(map(encode, records)))
        self.appended = 0
