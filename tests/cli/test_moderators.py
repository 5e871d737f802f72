import json

from samedeal.cli.moderators import moderators
from samedeal.cli.players import players
from samedeal.features.accounts.links import DeviceLinks
from samedeal.features.moderation.actions import ActionLog
from tests.support.commands import invoke, succeed


async def test_the_first_moderator_gets_a_link_and_every_command_is_recorded(store, redis):
    storage = ("--redis-url", redis.url)

    def listed():
        return json.loads(succeed(moderators, "list", "--json", *storage))["moderators"]

    site = "https://club.example.org/cards"
    link = succeed(moderators, "add", "--new", "Mona", "--public-url", site, *storage).strip()
    links = DeviceLinks(store.database, store.clock, store.players)
    mona = await links.owner(link.removeprefix(f"{site}/link/"))
    assert listed() == [{"id": mona.id, "name": "Mona"}]

    succeed(moderators, "remove", f"{site}/p/{mona.id}", "--reason", "Retired", *storage)
    assert listed() == []
    succeed(players, "ban", mona.id, *storage)
    for words, cause in (([mona.id], "is banned"), ([], "--new NAME"), (["x"], "No player")):
        refused = invoke(moderators, "add", *words, *storage)
        assert (refused.exit_code, cause in refused.stderr) == (2, True)

    recorded = reversed(await ActionLog(store).read(None, 9))
    assert [(each.facts.by, each.facts.action, each.words.reason) for each in recorded] == [
        (None, "appoint", ""),
        (None, "link", ""),
        (None, "remove_moderator", "Retired"),
        (None, "ban", ""),
    ]
