import logging
import tempfile
import unittest

from replog.elect import elect
from replog.node import Node
from replog.storage import Storage
from replog.wire import Refused


class ClusterTest(unittest.TestCase):
    """Three nodes in one process, with function calls for a network."""

    def setUp(self):
        logging.disable(logging.WARNING)
        self.addCleanup(logging.disable, logging.NOTSET)
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.nodes = {name: Node(Storage(f"{folder}/{name}"), self.call) for name in "abc"}
        self.down = set()
        self.elect()

    def call(self, address, op, **args):
        if address in self.down:
            raise ConnectionError("down")
        return self.nodes[address].operations()[op](**args)

    def elect(self):
        return elect({name: name for name in self.nodes}, self.call)

    def test_every_node_serves_an_appended_value(self):
        self.call("a", "append", value="x")
        for name in self.nodes:
            self.assertEqual(self.call(name, "read")["values"], ["x"])

    def test_an_append_needs_a_majority(self):
        self.down = {"b", "c"}
        with self.assertRaisesRegex(Refused, "no_quorum"):
            self.call("a", "append", value="x")
        self.assertEqual(self.call("a", "read")["values"], [])

    def test_a_follower_catches_up(self):
        self.down = {"c"}
        self.call("a", "append", value="x")
        self.down = set()
        self.call("a", "sync")
        self.assertEqual(self.call("c", "read")["values"], ["x"])

    def test_the_newest_log_wins_an_election(self):
        self.down = {"b"}
        self.call("a", "append", value="x")
        self.down = {"a"}
        self.assertEqual(self.elect(), "c")
        self.assertEqual(self.call("b", "read")["values"], ["x"])
