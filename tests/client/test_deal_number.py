from tests.client.node import call_each

WRITTEN = {
    "617": "617",
    " #617 ": "617",
    "# 617": "617",
    "No. 617": "617",
    "\uff03\uff16\uff11\uff17\u200b": "617",
    "11,982": "11982",
    "11.982": "11982",
    "1\u202f000\u202f000": "1000000",
    " ": "null",
    "#": "NaN",
    "1.5": "NaN",
    "61,7": "NaN",
    "-1": "NaN",
    "1e3": "NaN",
}


def test_a_deals_number_is_read_as_people_write_it():
    read = call_each(
        "(text) => String(field.parseDealNumber(text))",
        [(text,) for text in WRITTEN],
        field="lib/deal-numbers.js",
    )

    assert dict(zip(WRITTEN, read, strict=True)) == WRITTEN
