from oracle import expect, judge, step
from replog_cluster import Cluster


def check(lab):
    cluster = Cluster(lab)
    cluster.check_normal_service()
    old = cluster.primary
    others = [name for name in cluster.nodes if name != old.name]

    step("the primary is cut off while it still gets appends")
    cluster.reachable([old.name])
    for value in ("orphan1", "orphan2"):
        expect(not old.ask("append", value=value)["ok"], "an append passed without a majority")

    step("the others elect a primary and go on")
    cluster.reachable(others)
    cluster.elect()
    follower = next(name for name in others if name != cluster.primary.name)
    earlier = len(cluster.links[follower].requests)
    cluster.append("v3", "v4", "v5")

    step("the old primary rejoins")
    cluster.reachable("abc")
    cluster.primary.call("sync")
    cluster.expect_acknowledged("abc", "after the partition healed")

    step("copies of earlier messages reach a follower late")
    for request in reversed(cluster.links[follower].requests[earlier:]):
        if request.get("op") == "replicate":
            cluster.nodes[follower].ask(**request)
            cluster.expect_acknowledged([follower], "after a delayed message")

    step("the repair is on disk")
    old.restart()
    cluster.append("v6")
    cluster.expect_acknowledged("abc", "after a restart")


judge(check, "all nodes serve the acknowledged values after a failover and delayed messages")
