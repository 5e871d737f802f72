"""The page that takes a file and shows the verdict."""

import json

import pytest
from playwright.async_api import expect

from samedeal.tournament.commands import Remove
from tests.browser.contests import shows
from tests.browser.support import PHONE, assert_accessible, assert_fits_width, button
from tests.records.logs import KEY, eventful, stored
from tests.records.tournaments.cups import Cup, points
from tests.support.deals import winnable

DROP = """(texts) => {
  const dataTransfer = new DataTransfer();
  for (const text of texts) dataTransfer.items.add(new File([text], "dropped.json"));
  const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
  return document.querySelector("h1").dispatchEvent(drop);
}"""


async def choose(page, name, data):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    await page.locator("input[type=file]").set_input_files(file)


async def says(page, *texts):
    for text in texts:
        await expect(page.locator("#outcome")).to_contain_text(text)


async def test_it_tells_our_signature_from_anothers_and_from_none(visit, api, server):
    log = eventful()
    race_id = await stored(server, log)
    ours = (await api.get(f"/races/{race_id}/record")).json()
    page = await visit("/verify", **PHONE)

    await choose(page, "<i>.json", json.dumps(ours, indent=2).encode("utf-16"))
    await says(page, "Valid, and signed by this server", "<i>.json")
    await expect(page.get_by_role("link", name="this race's page")).to_have_attribute(
        "href", f"/r/{race_id}"
    )
    await assert_fits_width(page)

    await choose(page, "theirs.json", log.export())
    await says(page, "Legal, and signed by another server", KEY, "Ann", "Bob")
    await button(page, "To the end").click()
    await shows(page, 0, log.seat("ann").table.board())
    await assert_accessible(page, themes=["dark"])

    assert not await page.evaluate(DROP, [json.dumps(log.unsigned())])
    await says(page, "Legal, but not signed")

    ours["players"]["bob"] = "<b>Bob</b>"
    ours["events"][-1]["standings"][1]["score"] += 1
    await choose(page, "raised.json", json.dumps(ours).encode())
    await says(page, "Not valid", f"Event {len(log.events)}:", "gives <b>Bob</b> (seat 2)")
    await expect(page.locator(".replay")).to_have_count(0)


async def test_a_file_that_cannot_be_judged_is_not_called_invalid(visit):
    visit.allow("400")
    page = await visit("/verify")
    for data, cause in [
        (eventful().export()[:5000], "truncated"),
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "neither a record nor a list of moves"),
        (b"<!doctype html><p>draw", "is a web page"),
        (b"Dear referee,", "neither a record nor a list of moves"),
        (b"[" * 100, "truncated"),
        (b'{"format": "samedeal-record/2"}', "newer Samedeal"),
    ]:
        await choose(page, "file", data)
        await says(page, cause, "This could not be checked")
    await page.evaluate(DROP, ["{}", "{}"])
    await says(page, "one file at a time")
    await page.evaluate(f"({DROP})([new Uint8Array(2 ** 25 + 1)])")
    await says(page, "larger than 32 MiB")


async def test_a_list_of_moves_is_scored_once_its_deal_is_named(visit):
    seed, moves = winnable("munger")
    page = await visit("/verify")
    text = "# my game\r\n" + "\r\n".join(f"{n}. {move.upper()}" for n, move in enumerate(moves, 1))
    await choose(page, "moves.txt", text.encode("utf-16"))
    await expect(page.get_by_label("Seed, deck or number")).to_be_focused()
    await page.get_by_label("Game").select_option("munger")
    await page.get_by_label("Seed, deck or number").fill(seed)
    await page.keyboard.press("Enter")
    await says(page, "Legal, and it wins", "52 of 52 cards home, for 590 points")

    solved = {"verdict": "winnable", "moves": [moves[0], "s-f1"]}
    await choose(page, "solved.json", json.dumps(solved).encode())
    await says(page, "looks like a list of moves")
    await button(page, "Check the moves").click()
    await says(page, "Move 2 is not legal")

    whole = {"game": "munger", "seed": "example", "moves": ["t1-t3"]}
    await choose(page, "whole.json", json.dumps(whole).encode())
    await says(page, "Legal, but not a win", "for 5 points")


async def test_a_spreadsheet_is_scored_on_a_seed_that_was_pasted_with_a_space(visit):
    seed, moves = winnable("munger")
    page = await visit("/verify", **PHONE)
    rows = "".join(f'{n};"{move}";ok\r\n' for n, move in enumerate(moves, 1))
    await choose(page, "moves.csv", f"Final;;\r\nN;Move;Note\r\n{rows}".encode("utf-8-sig"))
    await page.get_by_label("Game").select_option("munger")
    await expect(page.get_by_label("Keep the spaces")).to_be_hidden()
    await page.get_by_label("Seed, deck or number").fill(f"{seed} ")
    await button(page, "Check the moves").click()
    await says(page, "Legal, and it wins")

    await page.get_by_label("Keep the spaces").check()
    await button(page, "Check the moves").click()
    await says(page, "is not legal", "ends with white space")


@pytest.mark.parametrize(("keep", "seed"), [(False, "club night"), (True, "club night ")])
async def test_a_custom_race_keeps_a_pasted_space_only_if_asked(visit, keep, seed):
    page = await visit("/")
    await page.get_by_role("button", name="Custom race").first.click()
    await page.locator(".race-form summary").click()
    await page.locator("[name=seed]").fill("club night ")
    await page.get_by_label("Keep the spaces").set_checked(keep)
    async with page.expect_request("**/api/v1/races") as sent:
        await page.locator(".race-form [type=submit]").click()
    assert (await sent.value).post_data_json["seed"] == seed


async def test_a_tournament_shows_its_table_or_the_race_at_fault(visit):
    record = points().signed()
    page = await visit("/verify", **PHONE)
    await expect(page.get_by_text("up to 32 MiB")).to_be_visible()

    await choose(page, "cup.json", json.dumps(record, sort_keys=True).encode("utf-16"))
    await says(page, "Legal, and signed by another server", "1 void round", "commitment")
    names = [player.title() for _, player, _ in points().table]
    await expect(page.locator("#outcome tbody .name")).to_have_text(names)
    await assert_fits_width(page)

    missing = record["races"].pop(1)["race"]
    await choose(page, "cup.json", json.dumps(record).encode())
    await says(page, "Not valid", f"Round 2, race {missing}")

    cup = Cup(["ann", "bob", "cy"], rounds=2).play_round()
    cup.do("boss", Remove("ann"))
    await choose(page, "cup.json", cup.play_round().export())
    await expect(page.locator("#outcome tbody tr").last).to_contain_text("Ann removed")
