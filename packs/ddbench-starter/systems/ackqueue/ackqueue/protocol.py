"""Requests and replies as lines of JSON, over one long-lived connection."""

import json
import socket


class Refused(Exception):
    """The broker said no, and changed nothing."""

    def __init__(self, code):
        super().__init__(code)
        self.code = code


def encode(message):
    return json.dumps(message).encode() + b"\n"


def decode_request(line):
    try:
        request = json.loads(line)
    except (RecursionError, ValueError):
        raise Refused("bad_request") from None
    if not isinstance(request, dict):
        raise Refused("bad_request")
    return request


def field(request, name, *types, default=None):
    """Gives a request's field, or refuses the request if it has another type."""
    value = request.get(name, default)
    if type(value) not in types:
        raise Refused("bad_request")
    return value


class Client:
    def __init__(self, address, timeout=60.0):
        host, port = address.rsplit(":", 1)
        self.socket = socket.create_connection((host, int(port)), timeout)
        self.replies = self.socket.makefile("rb")

    def call(self, op, **args):
        self.socket.sendall(encode({"op": op, **args}))
        line = self.replies.readline()
        if not line.endswith(b"\n"):
            raise ConnectionError("the broker closed the connection")
        reply = json.loads(line)
        if not reply.pop("ok"):
            raise Refused(reply["error"])
        return reply

    def close(self):
        self.replies.close()
        self.socket.close()
