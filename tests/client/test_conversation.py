"""The chat as Ann's page keeps it: order, news, what is unread, and her own lines on the way."""

from tests.client.node import call_each

# A string is something that Ann does: she reads, goes to the next page, or says it.
PLAY = """(steps) => {
  let chat = new module.Conversation();
  const news = steps.flatMap((step) => {
    if (step === "read") chat.markRead();
    else if (step === "next page") chat = new module.Conversation(chat.save());
    else if (typeof step === "string") chat.sending.push(step);
    else return chat.receive(step, "ann")?.id ?? [];
    return [];
  });
  const unread = chat.lines.filter((line) => chat.isUnread(line)).map(({ id }) => id);
  return { ...chat, ids: chat.lines.map(({ id }) => id), news, unread };
}"""


def after(*steps):
    return call_each(PLAY, [(steps,)], module="net/conversation.js")[0]


def line(id_, at, player="bob", **fields):
    said = {"id": id_, "player": player, "name": player.title(), "text": "Hi", "at": at}
    return {"type": "chat", **said, **fields}


def snapshot(*lines):
    return {"type": "snapshot", "chat": lines, "chat_rules": {"mode": "open"}}


def test_a_late_line_takes_its_place_in_time_and_is_news_while_history_is_not():
    chat = after(snapshot(line("a", 1), line("d", 5)), "read", line("c", 3), line("b", 3))
    assert chat["ids"] == ["a", "b", "c", "d"]
    assert (chat["news"], chat["unread"]) == (["c", "b"], ["b", "c"])


def test_a_released_line_replaces_its_held_copy_and_answers_nothing_twice():
    released = line("a", 1, "ann")
    chat = after(snapshot(), "one", line("a", 1, "ann", held=True), "two", released)
    assert (chat["lines"], chat["sending"]) == ([released], ["two"])
    assert chat["news"] == chat["unread"] == []


def test_a_new_snapshot_shows_which_own_lines_arrived_on_this_page_or_the_next():
    old, new = line("a", 1, "ann"), line("b", 2, "ann")
    for move_on in ([], ["next page"]):
        chat = after(snapshot(old), "one", "two", *move_on, snapshot(old, new, line("c", 3)))
        assert (chat["sending"], chat["unread"]) == (["two"], ["c"])


def test_deletions_renames_and_new_rules_apply():
    chat = after(
        snapshot(line("a", 1), line("b", 2), line("c", 3, "cy")),
        {"type": "chat_deleted", "ids": ["a", "unknown"]},
        {"type": "renamed", "player": "bob", "name": "Rob"},
        {"type": "chat_rules", "rules": {"mode": "off"}},
    )
    assert [each["name"] for each in chat["lines"]] == ["Rob", "Cy"]
    assert chat["rules"] == {"mode": "off"}


def test_a_long_conversation_keeps_its_newest_lines():
    chat = after(snapshot(), *(line(str(at), at) for at in range(310)))
    assert chat["ids"] == [str(at) for at in range(10, 310)]
