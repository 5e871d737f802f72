import json

from samedeal.cli.players import players
from tests.support.commands import succeed
from tests.support.servers import samedeal


async def test_bots_that_an_earlier_release_stored_are_listed_only_when_searched_for(store, redis):
    old_bot = await store.players.add("Casual Cog", bot=True)
    others = [await store.players.add("Expert Bolt"), await store.players.add("Hasty", bot=True)]

    def found(*text):
        listed = json.loads(succeed(players, "find", *text, "--json", "--redis-url", redis.url))
        return [each["id"] for each in listed["players"]]

    assert found() == [each.id for each in others]
    assert found("cog") == found(old_bot.id) == [old_bot.id]
    assert await store.players.names([old_bot.id]) == {old_bot.id: "Casual Cog"}


async def test_a_name_is_spelled_out_on_a_terminal_that_cannot_show_it(store, redis):
    zoe = await store.players.add("Zoë")

    listed = samedeal("players", "find", "--redis-url", redis.url, PYTHONIOENCODING="ascii")

    assert listed.stdout == f"{zoe.id}  active  Zo\\xeb\n"
