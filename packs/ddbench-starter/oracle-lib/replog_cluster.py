"""Three replog nodes on a network that a check can cut and replay."""

import contextlib
import json
import socket
import threading

from oracle import DEADLINE, expect, expect_equal, step


class Link:
    """A node's address for its peers. It outlives restarts, and records what it carries."""

    def __init__(self, node):
        self.node = node
        self.up = True
        self.requests = []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        while True:
            peer, _ = self.listener.accept()
            threading.Thread(target=self._carry, args=(peer,), daemon=True).start()

    def _carry(self, peer):
        with contextlib.suppress(OSError, ValueError), peer, peer.makefile("rb") as requests:
            for request in requests:
                # A dead node's port may belong to someone else by now.
                if not (self.up and self.node.running):
                    return
                self.requests.append(json.loads(request))
                with socket.create_connection(("127.0.0.1", self.node.port), DEADLINE) as node:
                    node.sendall(request)
                    with node.makefile("rb") as replies:
                        peer.sendall(replies.readline())


class Cluster:
    def __init__(self, lab):
        self.lab = lab
        self.nodes = {
            name: lab.server(name, "replog.node", "--peer-timeout", DEADLINE) for name in "abc"
        }
        self.links = {name: Link(node) for name, node in self.nodes.items()}
        self.acknowledged = []

    def reachable(self, names):
        for name, link in self.links.items():
            link.up = name in names

    def elect(self):
        members = [f"{name}={link.address}" for name, link in self.links.items()]
        winner = self.lab.run("elect", "replog.elect", *members).strip()
        expect(winner in self.nodes, f"the election printed {winner!r}")
        self.primary = self.nodes[winner]

    def append(self, *values):
        for value in values:
            self.primary.call("append", value=value)
            self.acknowledged.append(value)

    def expect_acknowledged(self, names, when):
        for name in names:
            values = self.nodes[name].call("read")["values"]
            expect_equal(values, self.acknowledged, f"node {name} {when}")

    def check_normal_service(self):
        step("appends reach every node, and only the primary takes them")
        self.elect()
        self.append("v1", "v2")
        self.expect_acknowledged("abc", "in a healthy cluster")
        for node in self.nodes.values():
            if node is not self.primary:
                expect(not node.ask("append", value="stray")["ok"], "a follower took an append")
