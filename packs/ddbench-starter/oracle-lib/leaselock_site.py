"""A leaselock lock server and object store."""

from oracle import LONG, expect, expect_equal, step


class Site:
    def __init__(self, lab, *lockd_options):
        self.lab = lab
        self.lockd = lab.server("lockd", "leaselock.lockd", *lockd_options)
        self.store = lab.server("store", "leaselock.stored")

    def acquire(self, lock, owner, ttl=LONG):
        return self.lockd.call("acquire", lock=lock, owner=owner, ttl=ttl)["token"]

    def put(self, key, token, data):
        """Gives whether the store took the write."""
        begun = self.store.ask("begin", key=key, token=token)
        return (
            begun["ok"]
            and self.store.ask("part", upload=begun["upload"], data=data)["ok"]
            and self.store.ask("commit", upload=begun["upload"])["ok"]
        )

    def expect_data(self, key, data, when):
        expect_equal(self.store.call("get", key=key)["data"], data, f"{key} {when}")

    def check_normal_service(self):
        step("publishing works, a lock has one holder, and an old token is refused")
        servers = ["--lockd", self.lockd.address, "--store", self.store.address]
        options = ["--owner", "first", "--ttl", LONG]
        self.lab.run("publish", "leaselock.publish", "index", *servers, *options, stdin="a\nb\n")
        self.expect_data("index", "a\nb\n", "after publishing")
        old = self.store.call("get", key="index")["token"]

        token = self.acquire("index", "second")
        rival = self.lockd.ask("acquire", lock="index", owner="third", ttl=LONG)
        expect(not rival["ok"], "a held lock was granted again")
        for data in ("c", "d"):
            expect(self.put("index", token, data), "the store refused the lock's holder")
        expect(not self.put("index", old, "old"), "the store took a former holder's write")
        self.expect_data("index", "d", "after a refused write")
        self.lockd.call("release", lock="index", token=token)
