"""Requests and replies as lines of JSON over TCP."""

import json
import logging
import os
import socket
import socketserver

log = logging.getLogger(__name__)


class Refused(Exception):
    """The other side understood the request and said no."""

    def __init__(self, code, **details):
        super().__init__(code)
        self.code = code
        self.details = details


def call(address, op, timeout=30.0, **args):
    """Sends one request. Raises Refused, or OSError if no answer came."""
    host, port = address.rsplit(":", 1)
    with socket.create_connection((host, int(port)), timeout) as sock:
        sock.sendall(json.dumps({"op": op, **args}).encode() + b"\n")
        with sock.makefile("rb") as stream:
            line = stream.readline()
    if not line.endswith(b"\n"):
        raise ConnectionError("connection closed before the reply")
    reply = json.loads(line)
    if not reply.pop("ok"):
        raise Refused(reply.pop("error"), **reply)
    return reply


def answer(operations, line):
    try:
        args = json.loads(line)
        return {"ok": True, **operations[args.pop("op")](**args)}
    except Refused as refusal:
        return {"ok": False, "error": refusal.code, **refusal.details}
    except (AttributeError, KeyError, TypeError, ValueError):
        log.exception("could not handle %.200r", line)
        return {"ok": False, "error": "bad_request"}


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True


def serve(operations, port, port_file=None):
    """Serves a dict of functions by name, one thread per connection, forever."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            for line in self.rfile:
                self.wfile.write(json.dumps(answer(operations, line)).encode() + b"\n")

    with Server(("127.0.0.1", port), Handler) as server:
        port = server.server_address[1]
        log.info("listening on port %d", port)
        if port_file:
            with open(f"{port_file}.tmp", "w") as file:
                file.write(str(port))
            os.replace(f"{port_file}.tmp", port_file)
        server.serve_forever()
