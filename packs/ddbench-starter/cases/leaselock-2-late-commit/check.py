from leaselock_site import Site
from oracle import LONG, expect, judge, step, wait_for


def overtake(site, key, parts_after):
    """Stalls one writer until its successor has written, then lets it go on."""
    # The store goes by tokens alone, so it does not matter how soon this lease runs out.
    stale = site.acquire(key, "slow", ttl=0.1)
    upload = site.store.call("begin", key=key, token=stale)["upload"]
    site.store.call("part", upload=upload, data="stale")

    def take_over():
        return site.lockd.ask("acquire", lock=key, owner="fast", ttl=LONG).get("token")

    token = wait_for(take_over, "the stalled writer's lease to run out")
    expect(site.put(key, token, "fresh"), "a stalled upload kept the new holder out")

    replies = [site.store.ask("part", upload=upload, data=data) for data in parts_after]
    replies.append(site.store.ask("commit", upload=upload))
    site.expect_data(key, "fresh", "after a former holder finished its upload")
    expect(not all(reply["ok"] for reply in replies), "a dropped write was reported as done")
    expect(site.put(key, token, "fresher"), "the holder could not write again")


def check(lab):
    site = Site(lab)
    site.check_normal_service()

    step("a writer stalls between two parts")
    overtake(site, "prices", parts_after=["more"])

    step("a writer stalls after its last part")
    overtake(site, "report", parts_after=[])

    step("a newer token on one key leaves another key's upload alone")
    upload = site.store.call("begin", key="left", token=site.acquire("left", "one"))["upload"]
    expect(site.put("right", site.acquire("right", "two"), "r"), "the holder was refused")
    site.store.call("part", upload=upload, data="l")
    site.store.call("commit", upload=upload)

    step("the store restarts")
    site.store.restart()
    site.expect_data("report", "fresher", "after a restart")
    site.expect_data("left", "l", "after a restart")


judge(check, "a former holder cannot overwrite its successor, wherever it stalls")
