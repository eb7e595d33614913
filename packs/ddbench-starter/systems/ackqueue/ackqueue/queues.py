"""Messages that wait, and messages that are out with a consumer."""

import heapq
import itertools
import logging
import time
from collections import defaultdict
from dataclasses import dataclass

from .protocol import Refused

log = logging.getLogger(__name__)


@dataclass
class Message:
    id: int
    queue: str
    body: str
    priority: int


@dataclass(eq=False)
class Consumer:
    name: str
    queue: str
    window: int
    unacked: int = 0


@dataclass
class Delivery:
    tag: int
    message: Message
    consumer: Consumer
    deadline: float


class Queues:
    def __init__(self, journal, clock=time.monotonic):
        self.journal = journal
        self.clock = clock
        self.ready = defaultdict(list)
        self.deliveries = {}
        self.tags = itertools.count(1)
        self.last_id = 0
        self._recover()

    def _recover(self):
        waiting = {}
        for record in self.journal.replay():
            if "ack" in record:
                del waiting[record["ack"]]
            else:
                message = Message(**record["publish"])
                waiting[message.id] = message
                self.last_id = message.id
        for message in waiting.values():
            self._enqueue(message)
        log.info("recovered %d messages", len(waiting))

    def publish(self, queue, body, priority=0):
        self.last_id += 1
        message = Message(self.last_id, queue, body, priority)
        self.journal.append({"publish": vars(message)})
        self._enqueue(message)
        log.info("message %d published to %s", message.id, queue)
        return message.id

    def take(self, consumer, timeout):
        """Hands out the most urgent message, or None if none waits."""
        self._expire()
        if consumer.unacked >= consumer.window:
            raise Refused("window_full")
        if not self.ready[consumer.queue]:
            return None
        *_, message = heapq.heappop(self.ready[consumer.queue])
        delivery = Delivery(next(self.tags), message, consumer, self.clock() + timeout)
        self.deliveries[delivery.tag] = delivery
        consumer.unacked += 1
        log.info("message %d sent to %s, tag %d", message.id, consumer.name, delivery.tag)
        return delivery

    def ack(self, consumer, tag):
        delivery = self._settle(consumer, tag)
        self.journal.append({"ack": delivery.message.id})
        log.info("message %d acknowledged", delivery.message.id)

    def nack(self, consumer, tag):
        self._enqueue(self._settle(consumer, tag).message)

    def disconnect(self, consumer):
        for delivery in [d for d in self.deliveries.values() if d.consumer is consumer]:
            self._take_back(delivery, "consumer left")

    def stats(self, queue):
        self._expire()
        out = sum(delivery.message.queue == queue for delivery in self.deliveries.values())
        return {"ready": len(self.ready.get(queue, ())), "unacked": out}

    def _enqueue(self, message):
        heapq.heappush(self.ready[message.queue], (-message.priority, message.id, message))

    def _settle(self, consumer, tag):
        self._expire()
        delivery = self.deliveries.get(tag)
        if delivery is None or delivery.consumer is not consumer:
            raise Refused("unknown_tag")
        del self.deliveries[tag]
        consumer.unacked -= 1
        return delivery

    def _expire(self):
        now = self.clock()
        for delivery in [d for d in self.deliveries.values() if d.deadline <= now]:
            self._take_back(delivery, "timed out")

    def _take_back(self, delivery, reason):
        log.info("message %d is ready again: %s", delivery.message.id, reason)
        del self.deliveries[delivery.tag]
        delivery.consumer.unacked -= 1
        self._enqueue(delivery.message)
