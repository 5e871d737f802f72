"""From the home page into a race."""

import re

from playwright.async_api import expect

from tests.browser.support import PHONE, button, my_table


async def race_on(page, api):
    await page.wait_for_url(re.compile(r"/r/\w+$"))
    return await api.race(page.url.rpartition("/")[2])


async def test_one_click_starts_practice_and_one_leads_back_to_it(visit, api):
    page = await visit("/", **PHONE)
    await expect(button(page, "Practice: Martha")).to_be_in_viewport()
    await button(page, "Practice: Munger").tap()
    await expect(my_table(page)).to_be_visible()
    race = await race_on(page, api)
    assert (race["game"], race["status"], race["settings"]["seats"]) == ("munger", "racing", 1)

    await page.goto("/")
    await page.get_by_role("link", name="Back to your race").tap()
    await expect(my_table(page)).to_be_visible()
    assert (await race_on(page, api))["id"] == race["id"]


async def test_a_failed_start_says_why_and_a_double_click_makes_one_race(visit, api):
    visit.allow("ERR_INTERNET_DISCONNECTED")
    page = await visit("/")
    await page.context.set_offline(True)
    await button(page, "Race a friend: Munger").click()
    await expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    await page.context.set_offline(False)

    posts = []
    page.on("request", lambda sent: sent.method == "POST" and posts.append(sent.url))
    await button(page, "Race a friend: Munger").dblclick()
    await expect(button(page, "Ready")).to_be_visible()
    assert [url.rpartition("/")[2] for url in posts] == ["players", "races", "join"]
    await expect(page.get_by_label("This race's link")).to_have_value(page.url)


async def test_two_tabs_of_a_visitor_are_one_guest_who_races_a_friend_and_a_bot(visit, api):
    visit.allow("409")
    first = await visit("/")
    second = await first.context.new_page()
    await second.goto("/")
    await button(first, "Race a friend: Munger").click()
    friendly = await race_on(first, api)
    await button(second, "Race a bot: Munger").click()
    await second.get_by_role("button", name="Beginner").click()
    await expect(second.locator(".countdown:visible").or_(my_table(second))).to_be_visible()
    guest, bot = (await race_on(second, api))["seats"]
    assert (guest["player"], bot["level"]) == (friendly["creator"], "beginner")


async def test_a_custom_race_has_every_setting_of_the_form(visit, api):
    page = await visit("/")
    await button(page, "Custom race: Martha").click()
    await expect(page.get_by_text("A racer could watch the others from another")).to_be_visible()
    await expect(page.locator("[name=seed]")).to_be_hidden()
    await page.get_by_label("Racers", exact=True).fill("5")
    await page.get_by_label("First to").fill("3")
    await page.get_by_label("Time limit").select_option("3 minutes")
    await page.get_by_label("Progress only").check()
    await page.get_by_text("More settings").click()
    await page.get_by_label("Undo").select_option("Off")
    await page.get_by_label("Seconds left after a win").fill("0")
    await page.locator("[name=seed]").fill("example")
    await page.get_by_label("I am hosting").check()

    await page.get_by_label("Countdown").fill("61")
    await page.get_by_text("More settings").click()
    await button(page, "Create race").click()
    await expect(page.get_by_label("Countdown")).to_be_focused()
    await page.get_by_label("Countdown").fill("10")
    await button(page, "Create race").click()

    race = await race_on(page, api)
    assert (race["known_deal"], race["seats"]) == (True, [])
    assert (race["series"]["first_to"], race["lobby"]["host_starts"]) == (3, True)
    assert race["settings"] == {
        "game": "martha",
        "seats": 5,
        "time_limit_s": 180,
        "countdown_s": 10,
        "after_win_s": 0,
        "undo": "off",
        "watch": "sealed",
        "listed": False,
        "deal": "any",
    }
    await expect(page.get_by_text("may have played it before")).to_be_visible()


async def test_a_listed_race_appears_without_a_reload(visit, api):
    page = await visit()
    await page.clock.install()
    await page.goto("/")
    race = await api.create(await api.player(), listed=True)
    await page.clock.fast_forward(10_000)
    await expect(page.locator(f"#listing a[href='{race['url']}']")).to_contain_text("0 of 2 seats")


async def test_a_numbered_deal_is_dealt_and_its_game_is_remembered(visit, api):
    page = await visit("/", **PHONE)
    await page.evaluate("""localStorage.setItem("samedeal:last-game", '"spider"')""")
    await page.reload()
    await button(page, "Custom race: Martha").tap()
    game, number = page.locator("[name=game]"), page.get_by_label("Deal number")
    await expect(number).to_be_hidden()
    await expect(page.get_by_text("Last played")).to_be_hidden()
    await game.select_option("Double Minerva")
    await expect(page.get_by_label("Time limit")).to_have_value("1200")
    await game.select_option("FreeCell")
    await number.fill("1.5")
    await button(page, "Create race").tap()
    await expect(number).to_be_focused()
    await number.fill(" #11,982 ")
    await button(page, "Create race").tap()
    await expect(page.get_by_text("Known deal #11982 · 10 min")).to_be_visible()

    await api.post(f"/races/{(await race_on(page, api))['id']}/cancel", await player_of(page))
    await page.go_back()
    await expect(button(page, "Practice again: FreeCell")).to_be_in_viewport()
    await expect(page.get_by_role("link", name="Daily")).to_have_attribute(
        "href", re.compile("game=freecell")
    )


async def player_of(page):
    return {"token": (await page.context.cookies())[0]["value"]}
