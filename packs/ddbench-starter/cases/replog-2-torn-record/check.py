from oracle import judge, step
from replog_cluster import Cluster


def tear(node):
    """Leaves half a record at the end of the file, as a power cut can."""
    wal = node.data / "entries.wal"
    record = wal.read_bytes().splitlines()[-1]
    with open(wal, "ab") as file:
        file.write(record[: len(record) // 2])


def check(lab):
    cluster = Cluster(lab)
    cluster.check_normal_service()
    old = cluster.primary
    torn, lagging = (node for node in cluster.nodes.values() if node is not old)

    step("a follower dies in the middle of a write, and comes back")
    torn.kill()
    tear(torn)
    torn.start()

    step("it makes the majority for three appends")
    cluster.reachable([old.name, torn.name])
    cluster.append("v3", "v4", "v5")

    step("it restarts, and the primary is lost")
    torn.restart()
    old.kill()
    cluster.reachable([torn.name, lagging.name])
    cluster.elect()
    cluster.expect_acknowledged([torn.name, lagging.name], "after the failover")

    step("the whole cluster restarts")
    cluster.append("v6")
    for node in cluster.nodes.values():
        node.restart()
    cluster.reachable("abc")
    cluster.elect()
    cluster.expect_acknowledged("abc", "after a full restart")


judge(check, "values acknowledged after a torn write survive restarts and a failover")
