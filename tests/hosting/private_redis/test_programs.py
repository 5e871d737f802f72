"""Which program runs on a data folder. Each is the system's Redis, under some name and version."""

import os
import re
import shutil

import pytest

from samedeal.hosting import aof
from samedeal.hosting.private_redis import RedisProblem
from tests.hosting.crashes import private_store

REDIS = shutil.which("redis-server") or shutil.which("valkey-server")


class Machine:
    def __init__(self, root, monkeypatch):
        self.root, self.data, self.said = root, root / "data", []
        self._monkeypatch = monkeypatch
        monkeypatch.setenv("HOME", str(root))
        monkeypatch.setenv("XDG_CACHE_HOME", str(root / "cache"))

    def install(self, name, version):
        program = self.root / f"{name}-{version}" / f"{name.lower()}-server"
        program.parent.mkdir()
        program.write_text(
            f'#!/bin/sh\n[ "$1" = --version ] && echo "{name} server v={version} sha=0" && exit\n'
            f'echo "$0" > "{self.root}/ran"\nexec "{REDIS}" "$@"\n'
        )
        program.chmod(0o755)
        return program

    async def start(self, *on_path):
        """Returns the program that ran."""
        self._monkeypatch.setenv("PATH", os.pathsep.join(str(each.parent) for each in on_path))
        async with private_store(self.data, self.said.append) as store:
            self.starts = await store.database.call("INCR", "sd:{x}:starts")
        return self.root / (self.root / "ran").read_text().strip()

    def forget_note(self):
        (self.data / "redis-program.json").unlink()

    def rewrite_header(self, pattern, replacement):
        [base] = aof.listed_files(self.data / aof.FOLDER_NAME, "b")
        # A checksum of zeros is not checked.
        base.write_bytes(re.sub(pattern, replacement, base.read_bytes(), count=1)[:-8] + bytes(8))


@pytest.fixture
def machine(tmp_path, monkeypatch):
    return Machine(tmp_path, monkeypatch)


async def test_the_program_that_wrote_the_folder_is_used_wherever_it_is(machine):
    writer = machine.install("Redis", "8.2.1")
    others = [machine.install(*each) for each in [("Redis", "7.0.1"), ("Valkey", "9.1.0")]]
    await machine.start(writer)

    assert await machine.start(*others, writer) == writer
    assert await machine.start(*others) == writer
    assert (machine.starts, machine.said) == (3, [])


async def test_a_writer_that_is_gone_is_followed_by_a_newer_one_of_its_kind(machine):
    writer, newer = machine.install("Redis", "7.2.4"), machine.install("Redis", "8.0.0")
    others = [machine.install(*each) for each in [("Redis", "7.0.1"), ("Valkey", "9.1.0")]]
    await machine.start(writer)
    writer.unlink()

    assert await machine.start(*others, newer) == newer
    assert await machine.start(*others) == newer
    [notice] = machine.said
    assert re.search(r"written by Redis 7\.2\.4 .* Redis 8\.0\.0", notice)


async def test_without_a_note_the_snapshot_names_the_writer(machine):
    writer, newer = machine.install("Redis", "7.4.2"), machine.install("Redis", "8.0.0")
    await machine.start(writer)
    machine.forget_note()
    machine.rewrite_header(rb"(?s).(redis|valkey)-ver.[\d.]+", b"\x09redis-ver\x057.4.2")

    assert await machine.start(newer, writer) == writer


async def test_data_that_no_program_reads_is_left_alone_and_the_cure_is_named(machine):
    writer, older = machine.install("Valkey", "99.1.0"), machine.install("Redis", "7.0.1")
    await machine.start(writer)
    writer.unlink()
    machine.rewrite_header(rb"(?s).{9}", b"FUTURE999")
    files = list((machine.data / aof.FOLDER_NAME).iterdir())
    before = [each.read_bytes() for each in files]

    with pytest.raises(RedisProblem) as refused:
        await machine.start(older)

    assert re.search(r"by Valkey 99\.1\.0 .* Redis 7\.0\.1 .* cannot read", str(refused.value))
    assert str(refused.value).endswith("'valkey-server>=99.1'")
    assert [each.read_bytes() for each in files] == before


async def test_a_redis_before_7_never_runs(machine):
    ancient, usable = machine.install("Redis", "6.2.6"), machine.install("Valkey", "8.0.0")

    with pytest.raises(RedisProblem, match=r"Redis 6\.2\.6 at .* is too old\. Put Redis 7\.0 or"):
        await machine.start(ancient)
    assert await machine.start(ancient, usable) == usable


@pytest.mark.parametrize(
    "note", [b"", b"\xff", b'{"name": "Redis", "version": [8, 0, 0], "path": "/bin/false"}']
)
async def test_a_spoiled_note_is_passed_over(machine, note):
    program = machine.install("Redis", "8.0.0")
    await machine.start(program)
    (machine.data / "redis-program.json").write_bytes(note)

    assert (await machine.start(program), machine.starts) == (program, 2)


@pytest.mark.parametrize("variable", ["LANG", "LC_COLLATE", "LC_ALL"])
async def test_redis_is_not_given_a_locale_that_the_machine_lacks(machine, monkeypatch, variable):
    """Redis 7.2 and later exit on one, and 7.0 does not mind. So the script checks, as they do."""
    program = machine.install("Redis", "7.2.4")
    check = '[ "${LC_ALL:-${LC_COLLATE:-$LANG}}" = xx_YY.UTF-8 ] && exit 1\nexec'
    program.write_text(program.read_text().replace("exec", check))
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.setenv(variable, "xx_YY.UTF-8")

    assert await machine.start(program) == program
