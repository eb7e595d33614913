"""Named objects, uploaded in parts and replaced whole."""

import json
import logging
import secrets
import threading
from dataclasses import dataclass, field
from pathlib import Path

from .journal import write_atomically
from .wire import Refused

log = logging.getLogger(__name__)


@dataclass
class Upload:
    key: str
    token: int
    parts: list[str] = field(default_factory=list)


class ObjectStore:
    def __init__(self, path):
        self.path = Path(path)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.mutex = threading.Lock()
        self.objects = json.loads(self.path.read_bytes()) if self.path.exists() else {}
        self.uploads = {}

    def begin(self, key, token):
        if not (isinstance(key, str) and isinstance(token, int)):
            raise Refused("bad_request")
        with self.mutex:
            self._check_fence(key, token)
            upload = secrets.token_hex(4)
            self.uploads[upload] = Upload(key, token)
            log.info("upload %s of %s begun, token %d", upload, key, token)
            return {"upload": upload}

    def part(self, upload, data):
        if not isinstance(data, str):
            raise Refused("bad_request")
        with self.mutex:
            pending = self._pending(upload)
            pending.parts.append(data)
            log.info("upload %s has %d parts", upload, len(pending.parts))
            return {}

    def commit(self, upload):
        with self.mutex:
            pending = self._pending(upload)
            del self.uploads[upload]
            self._check_fence(pending.key, pending.token)
            stored = {"token": pending.token, "data": "".join(pending.parts)}
            objects = {**self.objects, pending.key: stored}
            write_atomically(self.path, json.dumps(objects).encode())
            self.objects = objects
            log.info("upload %s committed", upload)
            return {}

    def get(self, key):
        with self.mutex:
            if key not in self.objects:
                raise Refused("not_found")
            return dict(self.objects[key])

    def _pending(self, upload):
        if upload not in self.uploads:
            raise Refused("unknown_upload")
        return self.uploads[upload]

    def _check_fence(self, key, token):
        fence = self.objects[key]["token"] if key in self.objects else 0
        if token < fence:
            log.warning("refused token %d for %s, which is at %d", token, key, fence)
            raise Refused("stale_token", fence=fence)
