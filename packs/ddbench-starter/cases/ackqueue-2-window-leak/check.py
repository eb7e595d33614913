from ackqueue_site import Site
from oracle import LONG, expect, expect_equal, judge, step, wait_for

WINDOW = 2
JOBS = ["j1", "j2", "j3", "j4"]


def let_one_time_out(site, consumer):
    tag = consumer.call("take", timeout=0.05)["tag"]
    expect(tag is not None, "nothing was delivered from a full queue")
    wait_for(lambda: site.broker.call("stats", queue="jobs")["unacked"] == 0, "the time-out")
    return tag


def expect_whole_window(consumer, when):
    replies = [consumer.ask("take", timeout=LONG) for _ in range(WINDOW + 1)]
    tags = [reply["tag"] for reply in replies if reply.get("tag") is not None]
    expect_equal(len(tags), WINDOW, f"deliveries in a window of {WINDOW} {when}")
    for tag in tags:
        consumer.call("nack", tag=tag)


def check(lab):
    site = Site(lab)
    site.check_normal_service()
    for body in JOBS:
        site.publish("jobs", body)
    consumer = site.subscribe("jobs", "slow", WINDOW)
    expect_whole_window(consumer, "on a new connection")

    step("a delivery times out, and is acknowledged late")
    late = consumer.ask("ack", tag=let_one_time_out(site, consumer))
    expect(not late["ok"], "a delivery was acknowledged after it had timed out")
    expect_whole_window(consumer, "after a late acknowledgement")

    step("deliveries time out, and are never answered")
    for _ in range(WINDOW):
        let_one_time_out(site, consumer)
        expect_whole_window(consumer, "after an unanswered delivery")

    step("the consumer leaves with a message, and a worker handles everything")
    consumer.call("take", timeout=LONG)
    consumer.close()
    wait_for(lambda: site.broker.call("stats", queue="jobs")["unacked"] == 0, "the message back")
    expect_equal(site.drain("jobs"), JOBS, "messages handled")


judge(check, "a consumer keeps exactly its window through time-outs")
