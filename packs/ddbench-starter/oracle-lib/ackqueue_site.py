"""An ackqueue broker and its workers."""

from oracle import LONG, expect_equal, step


class Site:
    def __init__(self, lab):
        self.lab = lab
        self.broker = lab.server("broker", "ackqueue.broker")

    def publish(self, queue, body, **options):
        self.broker.call("publish", queue=queue, body=body, **options)

    def subscribe(self, queue, name, window):
        connection = self.broker.connect()
        connection.call("subscribe", queue=queue, name=name, window=window)
        return connection

    def drain(self, queue):
        """Runs the tree's worker, and gives the bodies in the order it handled them."""
        options = ["--broker", self.broker.address, "--queue", queue, "--timeout", LONG, "--drain"]
        echo = ["--", "bash", "-c", "cat; echo"]
        return self.lab.run("worker", "ackqueue.worker", *options, *echo).split()

    def check_normal_service(self):
        step("messages survive a restart, and are handled once, by priority")
        self.publish("mail", "first")
        self.publish("mail", "last", priority=-1)
        self.publish("mail", "urgent", priority=7)
        self.publish("mail", "second")
        self.broker.restart()
        expect_equal(self.drain("mail"), ["urgent", "first", "second", "last"], "messages handled")
        self.broker.restart()
        expect_equal(self.broker.call("stats", queue="mail")["ready"], 0, "messages left")
