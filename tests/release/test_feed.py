"""The feed has the races that a release stored."""

from zipfile import ZipFile

from tests.release.frozen import until_settled
from tests.support.clients import Api
from tests.support.servers import Server


async def test_it_has_the_races_of_the_history_that_the_release_gave(release, frozen, tmp_path):
    server, ann = Server(tmp_path), frozen["players"]["ann"]
    with ZipFile(release / "data.zip") as archive:
        archive.extractall(server.data_dir)
    answers = {(role, path): answer for role, path, answer in frozen["answers"]}

    with server:
        async with Api(server.url) as api:
            # One race was still running, and this server has to end it first.
            await until_settled(api, frozen["races"], ann)
            for role, viewer in (("ann", ann), ("visitor", None)):
                rows = (await api.get("/results?wait=0", viewer)).json()["results"]
                hers = [row["race"] for row in rows if ann["id"] in str(row["standings"])]
                history = answers[role, f"/players/{ann['id']}/export"]["body"]["races"]
                assert len(history) > 5
                assert hers[: len(history)] == [race["id"] for race in reversed(history)]
