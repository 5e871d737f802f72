import csv

from tests.features.tournaments.support import ROUND, cup, open_races, refusal


async def test_the_table_downloads_with_names_as_text(api):
    event = await cup(api, names=("=1+1", 'Zoë, "Z"'), rounds=[ROUND, ROUND])
    first, second = event.players
    await event.play(open_races(await event.start(1))[0], second)
    await event.until(lambda view: not open_races(view))
    late = await api.player("Late")
    await event.ask("POST", "/join", late)
    standings = (await event.view())["standings"]
    assert (await event.ask("GET", "/standings")).json() == {"standings": standings}

    answer = await event.ask("GET", "/standings?format=csv")
    assert answer.headers["content-disposition"].endswith(f'{event.id}-standings.csv"')
    assert [row[:7] for row in csv.reader(answer.content.decode().splitlines())] == [
        ['\ufeff"place"', "name", "player", "points", "round_1", "solved", "score"],
        ["1", 'Zoë, "Z"', second["id"], "2.0", "2.0", "0", str(standings[0]["score"])],
        ["2", "'=1+1", first["id"], "1.0", "1.0", "0", str(standings[1]["score"])],
        ["3", "Late", late["id"], "0.0", "", "0", "0"],
    ]


async def test_an_empty_table_is_a_heading_and_a_missing_one_is_refused(api):
    event = await cup(api, names=())
    assert len((await event.ask("GET", "/standings?format=csv")).text.splitlines()) == 1
    assert (await event.ask("GET", "/standings?format=xls")).status_code == 400
    assert refusal(await api.get("/tournaments/nope/standings")) == (404, "no_such_tournament")
