from ackqueue_site import Site
from oracle import expect_equal, judge, step


def check(lab):
    site = Site(lab)
    site.check_normal_service()

    step("producers send priorities that are not integers")
    site.publish("jobs", "before")
    accepted = ["before", "after"]
    for number, priority in enumerate(["5", "high", None, [1], {"level": 1}]):
        body = f"odd{number}"
        # Refusing and converting are both fair, so long as the broker keeps its word.
        if site.broker.ask("publish", queue="jobs", body=body, priority=priority)["ok"]:
            accepted.append(body)
    site.publish("jobs", "after")

    step("the broker restarts, and delivers exactly what it accepted")
    site.broker.restart()
    expect_equal(sorted(site.drain("jobs")), sorted(accepted), "messages handled")


judge(check, "the broker survives ill-typed priorities, and restarts afterwards")
