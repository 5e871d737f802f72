"""A single Redis, a Sentinel set and a cluster, on loopback. Each is a context manager."""

from contextlib import suppress
from urllib.parse import quote, urlencode

from redis import RedisError
from redis.crc import REDIS_CLUSTER_HASH_SLOTS as SLOTS

from tests.faults.certificates import write_certificate
from tests.faults.processes import PASSWORD, Member, lasting_port
from tests.support.servers import wait_for

_DURABLE = (
    "appendonly yes",
    "appendfsync always",
    "aof-load-truncated no",
    'save ""',
    "repl-diskless-sync-delay 0",
)
_SERVICE = "samedeal"
# At its own pace, Sentinel takes some fifteen seconds over each failover.
_HURRY = "info-period 300 ping-period 200 ask-period 100 publish-period 250 tilt-period 1000"


class Single:
    """`secure` is TLS and a password. `replicas` is how many each primary has."""

    scheme = ""

    def __init__(self, folder, secure=False, replicas=0):
        self.replicas = replicas
        self.members = []
        self.sentinels = []
        self._folder = folder
        self._tls = write_certificate(folder) if secure else None

    def __enter__(self):
        try:
            self._form()
            self.settle()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for each in self.sentinels + self.members:
            each.kill()

    @property
    def url(self):
        hosts = ",".join(f"127.0.0.1:{each.port}" for each in self.sentinels or self.members)
        path = f"/{_SERVICE}" if self.sentinels else ""
        if not self._tls:
            return f"redis{self.scheme}://{hosts}{path}"
        options = {"ssl_ca_certs": self._tls[0]}
        options |= {"sentinel_password": PASSWORD} if self.sentinels else {}
        password = quote(PASSWORD, safe="")
        return f"rediss{self.scheme}://:{password}@{hosts}{path}?{urlencode(options)}"

    def primaries(self):
        return [each for each in self.members if is_primary(each)]

    def replicas_of(self, primary):
        following = ["slave", "127.0.0.1", primary.port, "connected"]
        return [each for each in self.members if each.command("ROLE")[:4] == following]

    def settle(self):
        """Wait until it could take another fault."""

        def settled():
            with suppress(RedisError):
                return self._settled()
            return False

        wait_for(settled, "Redis to settle")

    def _settled(self):
        primaries = self.primaries()
        online = [each.command("INFO", "replication").count("state=online") for each in primaries]
        whole = len(primaries) * (1 + self.replicas) == len(self.members)
        return whole and set(online) == {self.replicas}

    def _add(self, *settings):
        folder = self._folder / f"redis-{len(self.members)}"
        self.members.append(Member(folder, [*_DURABLE, *settings], self._tls))
        return self.members[-1].start()

    def _form(self):
        primary = self._add()
        for _ in range(self.replicas):
            self._add(f"replicaof 127.0.0.1 {primary.port}")


class SentinelSet(Single):
    scheme = "+sentinel"

    def __init__(self, folder, secure=False, replicas=1):
        super().__init__(folder, secure, replicas)

    def switch_over(self, primary):
        """Fail over from a primary that is alive."""
        sentinel = self.sentinels[0]

        def promoted():
            _, port = sentinel.command("SENTINEL", "GET-MASTER-ADDR-BY-NAME", _SERVICE)
            if int(port) != primary.port:
                return True
            # Sentinel gives up if it has just lost its connection to the replica, so ask again.
            with suppress(RedisError):
                sentinel.command("SENTINEL", "FAILOVER", _SERVICE)
            return False

        wait_for(promoted, "Sentinel to promote a replica")

    def _form(self):
        super()._form()
        wait_for(super()._settled, "the replicas to follow")
        settings = [
            f"sentinel monitor {_SERVICE} 127.0.0.1 {self.members[0].port} 2",
            f"sentinel down-after-milliseconds {_SERVICE} 1000",
            f"sentinel failover-timeout {_SERVICE} 4000",
            *([f'sentinel auth-pass {_SERVICE} "{PASSWORD}"'] if self._tls else []),
        ]
        for number in range(3):
            folder = self._folder / f"sentinel-{number}"
            self.sentinels.append(Member(folder, settings, self._tls, ["--sentinel"]))
            self.sentinels[-1].start().command("SENTINEL", "DEBUG", *_HURRY.split())

    def _settled(self):
        return super()._settled() and all(map(self._agrees, self.sentinels))

    def _agrees(self, sentinel):
        primary = _fields(sentinel.command("SENTINEL", "MASTER", _SERVICE))
        replicas = map(_fields, sentinel.command("SENTINEL", "REPLICAS", _SERVICE))
        return (
            [int(primary["port"])] == [each.port for each in self.primaries()]
            and (primary["flags"], primary["num-other-sentinels"]) == ("master", "2")
            and [(each["flags"], each["role-reported"]) for each in replicas]
            == [("slave", "slave")] * self.replicas
        )


class Cluster(Single):
    """Three primaries."""

    scheme = "+cluster"

    def switch_over(self, primary):
        self.replicas_of(primary)[0].command("CLUSTER", "FAILOVER")

    def owner(self, slot):
        spans = self.members[0].command("CLUSTER", "SLOTS")
        (port,) = (span[2][1] for span in spans if span[0] <= slot <= span[1])
        return next(each for each in self.members if each.port == port)

    def move_slot(self, slot, target, halfway=lambda: None):
        """As `redis-cli --cluster reshard` does it. `halfway` runs with some keys on each side."""
        source = self.owner(slot)
        source_id, target_id = (each.command("CLUSTER", "MYID") for each in (source, target))
        target.command("CLUSTER", "SETSLOT", slot, "IMPORTING", source_id)
        source.command("CLUSTER", "SETSLOT", slot, "MIGRATING", target_id)
        migrate = ["MIGRATE", "127.0.0.1", target.port, "", 0, 30_000]
        migrate += ["AUTH", PASSWORD] if self._tls else []

        def move(count):
            keys = source.command("CLUSTER", "GETKEYSINSLOT", slot, count)
            return keys and source.command(*migrate, "KEYS", *keys)

        move(source.command("CLUSTER", "COUNTKEYSINSLOT", slot) // 2)
        halfway()
        while move(100):
            pass
        for each in dict.fromkeys([target, source, *self.primaries()]):
            each.command("CLUSTER", "SETSLOT", slot, "NODE", target_id)

    def _form(self):
        buses = [lasting_port() for _ in range(3 * (1 + self.replicas))]
        for epoch, bus in enumerate(buses, 1):
            member = self._add(
                *("cluster-enabled yes", f"cluster-port {bus}", "cluster-node-timeout 1500"),
                *("cluster-replica-validity-factor 0", "cluster-allow-replica-migration no"),
            )
            member.command("CLUSTER", "SET-CONFIG-EPOCH", epoch)
        primaries = self.members[:3]
        for place, primary in enumerate(primaries):
            span = (SLOTS * place // 3, SLOTS * (place + 1) // 3 - 1)
            primary.command("CLUSTER", "ADDSLOTSRANGE", *span)
        for place, member in enumerate(self.members):
            for other, bus in list(zip(self.members, buses, strict=True))[:place]:
                member.command("CLUSTER", "MEET", "127.0.0.1", other.port, bus)
        for place, replica in enumerate(self.members[3:]):
            self._follow(replica, primaries[place % 3].command("CLUSTER", "MYID"))

    @staticmethod
    def _follow(replica, primary_id):
        wait_for(lambda: primary_id in replica.command("CLUSTER", "NODES"), "the nodes to meet")
        replica.command("CLUSTER", "REPLICATE", primary_id)

    def _settled(self):
        maps = [each.command("CLUSTER", "NODES") for each in self.members]
        return (
            super()._settled()
            and all(
                text.count("slave") == 3 * self.replicas and "fail" not in text for text in maps
            )
            and all(each.info("CLUSTER", "INFO")["cluster_state"] == "ok" for each in self.members)
        )


TOPOLOGIES = {"single": Single, "sentinel": SentinelSet, "cluster": Cluster}


def is_primary(member):
    return member.command("ROLE")[0] == "master"


def _fields(reply):
    return dict(zip(reply[::2], reply[1::2], strict=True))
