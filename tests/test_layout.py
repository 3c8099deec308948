import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import seeded

from mucoco_core.layout import find_sentences, replace_spans, unwrap

WRAPPED = (
    "so we finally got the van loaded up and then realised that nobody had\r\n"
    "the keys to the new place. oops."
)


def sentences(text):
    return [unwrap(text[start:end]) for start, end in find_sentences(text)]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Dr. Ito left at 5 p.m. today.  ok then!", ["Dr. Ito left at 5 p.m. today.", "ok then!"]),
        ("- one thing\n  2) two things\n* [x] three", ["one thing", "two things", "three"]),
        ("It works! 🎉 Try it.", ["It works! 🎉", "Try it."]),
        ("try this:\n``` text\nnot prose. Really.\n```\ndone", ["try this:", "done"]),
        ("try this\n\n    make install\nx = f(1)\nprint(x)\n$ ls -l", ["try this"]),
        ("# Title\n> their words\n| a | b |\nSubject: hi\nmine\n---\nhttps://a.org/b", ["mine"]),
        ("Hi Sam,\n\nsee u there\n\nBest regards,\nAna Li\nHead of Sales | Acme", ["see u there"]),
        ("see u there\n-- \nsome long motto that goes on and on.", ["see u there"]),
        ("see u there\n\nThanks,\nAna\n\nP.S. bring cake", ["see u there", "bring cake"]),
        ("see u there\n- Ana", ["see u there"]),
        (
            "got it\nthanks\nwe can sort out the rest next week.",
            ["got it", "thanks", "we can sort out the rest next week."],
        ),
        ("thanks", ["thanks"]),
        ("HEY THE LIFT IS STUCK\nSEND HELP", ["HEY THE LIFT IS STUCK", "SEND HELP"]),
        ("ok\nthanks\nTHE LIFT IS STUCK AGAIN", ["ok", "thanks", "THE LIFT IS STUCK AGAIN"]),
        ("ok\nmondays = the worst", ["ok", "mondays = the worst"]),
        ("got it.\nthx\ncant come tmrw tho", ["got it.", "thx", "cant come tmrw tho"]),
        ("Hi,\nThanks.\nCan't come.\nCall me ASAP!", ["Thanks.", "Can't come.", "Call me ASAP!"]),
        ("one\n--\ntwo more things", ["one", "two more things"]),
        (
            "ok.\n\nCheers,\nana\n\nP.S. bring the cake to the party.",
            ["ok.", "bring the cake to the party."],
        ),
        ("Hi Sam!\nok\n\nBR,\nAna\n\nOn Mon, Bo wrote:\n> can you come along?", ["ok"]),
        ("ok\n\nBest regards,\n\nAna Li\nVP of Sales at Acme Inc.\n+1 555 0101", ["ok"]),
        ("ok\n\nAna Li\nHead of Sales", ["ok"]),
        ("The room was bad.\nTerrible", ["The room was bad.", "Terrible"]),
        (
            "hey can u help,\n~~~ so lost ~~~\nthx a lot",
            ["hey can u help,", "~~~ so lost ~~~", "thx a lot"],
        ),
        (
            "\tthe food was awful and i hated it\n*I mean it*",
            ["the food was awful and i hated it", "I mean it"],
        ),
        (
            "for x in xs:\n  return x + 1\nconst a = 1;\npip install numpy\ncd /tmp && ls\nwhy",
            ["why"],
        ),
        (WRAPPED.replace("\r\n", "\n> "), [WRAPPED.split("\r")[0]]),
        ("    This opening line is indented.", ["This opening line is indented."]),
        (WRAPPED, [unwrap(WRAPPED).removesuffix(" oops."), "oops."]),
    ],
)
def test_prose_is_found_and_the_rest_is_left(text, found):
    assert sentences(text) == found


def test_a_wrapped_sentence_gets_its_line_break_back():
    rewritten = replace_spans(WRAPPED, find_sentences(WRAPPED), ["a b c d e f", "Oh."])
    assert rewritten == "a b c d\r\ne f. Oh."


def test_sentences_on_one_line_do_not_run_together():
    text = "It is late. Shall we go? I am tired.\nGood night."
    rewrites = ["its late", "wanna go", "im tired", "night"]
    expected = "its late. wanna go? im tired\nnight"
    assert replace_spans(text, find_sentences(text), rewrites) == expected


@seeded(300)
@given(
    st.lists(
        st.sampled_from([*"\n\r .!?-é🎉`\t\u2028\x85", "ok", "No", "Thanks,", "a" * 50])
        | st.text(max_size=3)
    ).map("".join)
)
def test_no_character_is_lost(text):
    spans = find_sentences(text)
    assert replace_spans(text, spans, sentences(text)) == text
    assert [end for span in spans for end in span] == sorted(end for span in spans for end in span)
