from leaselock_site import Site
from oracle import LONG, expect, judge, step


def check(lab):
    site = Site(lab, "--compact-every", 8)
    site.check_normal_service()
    standing = site.acquire("scheduler", "keeper")
    tokens = [standing]

    def write_report(when):
        token = site.acquire("report", "writer")
        expect(token > tokens[-1], f"token {token} was granted after token {tokens[-1]}, {when}")
        tokens.append(token)
        expect(site.put("report", token, f"edition {token}"), f"the holder was refused {when}")
        site.lockd.call("release", lock="report", token=token)

    step("a lock changes hands over several compactions")
    for _ in range(14):
        write_report("in normal service")

    step("the lock server is killed after a compaction, twice")
    for _ in range(2):
        records = site.lockd.call("compact")["records"]
        expect(records < len(tokens), f"compaction left {records} records for one held lock")
        site.lockd.restart()
    write_report("following a compaction and a restart")

    step("the standing lease and the fence still hold")
    rival = site.lockd.ask("acquire", lock="scheduler", owner="rival", ttl=LONG)
    expect(not rival["ok"], "a held lock was granted again after a restart")
    site.lockd.call("release", lock="scheduler", token=standing)
    expect(not site.put("report", tokens[-2], "old"), "the store took a token from before")

    step("the lock server is killed with no lock held")
    site.lockd.call("compact")
    site.lockd.restart()
    write_report("following a restart with no lock held")


judge(check, "tokens keep rising across compactions and restarts")
