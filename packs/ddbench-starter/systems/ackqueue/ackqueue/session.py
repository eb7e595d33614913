"""Turns one connection's requests into calls on the queues."""

from .protocol import Refused, decode_request, field
from .queues import Consumer

MAX_TIMEOUT = 3600


class Session:
    def __init__(self, queues):
        self.queues = queues
        self.consumer = None

    def answer(self, line):
        try:
            request = decode_request(line)
            operation = getattr(self, "op_" + field(request, "op", str), None)
            if operation is None:
                raise Refused("bad_request")
            return {"ok": True, **operation(request)}
        except Refused as refusal:
            return {"ok": False, "error": refusal.code}

    def close(self):
        if self.consumer:
            self.queues.disconnect(self.consumer)

    def op_publish(self, request):
        queue = field(request, "queue", str)
        body = field(request, "body", str)
        priority = field(request, "priority", int, default=0)
        return {"id": self.queues.publish(queue, body, priority)}

    def op_subscribe(self, request):
        window = field(request, "window", int, default=1)
        if self.consumer or window < 1:
            raise Refused("bad_request")
        self.consumer = Consumer(field(request, "name", str), field(request, "queue", str), window)
        return {}

    def op_take(self, request):
        timeout = field(request, "timeout", int, float, default=30)
        if not 0 < timeout <= MAX_TIMEOUT:
            raise Refused("bad_request")
        delivery = self.queues.take(self._subscribed(), timeout)
        if delivery is None:
            return {"tag": None}
        return {"tag": delivery.tag, "id": delivery.message.id, "body": delivery.message.body}

    def op_ack(self, request):
        self.queues.ack(self._subscribed(), field(request, "tag", int))
        return {}

    def op_nack(self, request):
        self.queues.nack(self._subscribed(), field(request, "tag", int))
        return {}

    def op_stats(self, request):
        return self.queues.stats(field(request, "queue", str))

    def _subscribed(self):
        if self.consumer is None:
            raise Refused("not_subscribed")
        return self.consumer
