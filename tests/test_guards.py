import pytest

from mucoco_core.constraints.guards import Lexicon, score_faults, text_faults
from mucoco_core.pretrained import WEIGHTS

LEXICON = Lexicon.load(WEIGHTS)


@pytest.mark.parametrize(
    ("source", "text", "fault"),
    [
        ("I owe you 25 for lunch", "I owe you 52 for lunch.", "numbers"),
        ("bring two chairs", "Please bring three chairs.", "numbers"),
        ("bring some chairs", "Please bring 4 chairs.", "numbers"),
        ("it fell by -5 today", "It fell by 5 today.", "numbers"),
        ("Oksana is running late", "She is running late.", "names"),
        ("tell sarah we left", "Please tell her that we left.", "names"),
        ("tell him we left", "Please tell Robert that we left.", "names"),
        ("see you on Monday", "I will see you on Tuesday.", "names"),
        ("see https://example.com/a ok", "Please see https://example.com/b.", "verbatim"),
        ("ping @dev_ops now", "Please contact them now.", "verbatim"),
        ("run `make all` first", "Please run `make` first.", "verbatim"),
        ("nice work 🎉", "That is good work.", "verbatim"),
        ("i cant come", "I can attend.", "negation"),
        ("i can come", "I cannot attend.", "negation"),
        ("its not cheap and it doesnt work", "It is cheap and it does not work.", "negation"),
        ("im late", "We are late.", "person"),
        ("he is late", "She is late.", "person"),
        ("i cant come", "Unfortunately, I can attend.", "negation"),
        ("we land at 2 a.m.", "We arrive at 4 a.m.", "numbers"),
        ("call at 9am", "Please call at 9pm.", "numbers"),
        ("it cost 5 million", "It cost 5 thousand.", "numbers"),
        ("its 20 euros", "It is $20.", "verbatim"),
        ("ask quorvath abt it", "Please ask them about it.", "terms"),
        ("paid it yday", "I paid it today.", "days"),
        ("This is bad.", "this is shit", "profanity"),
        ("it is good", "It is good good.", "repetition"),
        ("it is good", "It is excellous.", "spelling"),
    ],
)
def test_a_guard_catches(source, text, fault):
    assert fault in text_faults(source, text, LEXICON)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("cant come fri, sorry", "I am unable to attend on Friday; I apologize."),
        ("need 2 seats b4 6pm", "I require two seats before 6:00 pm."),
        ("i definately recieved it", "I definitely received it."),
        ("c u tmrw", "I will see you tomorrow."),
        ("its 20 bucks", "It costs $20."),
        ("omg can't wait to see paris", "I look forward to seeing Paris."),
        ("Gonna check https://example.com/x.", "I will check https://example.com/x"),
        ("THE PRINTER IS BROKEN", "The printer is broken."),
    ],
)
def test_a_faithful_rewrite_passes(source, text):
    assert text_faults(source, text, LEXICON) == []


def test_the_model_guards():
    source = {"sentiment": 1.5}
    assert score_faults(source, {"sentiment": 2.0}, nll=0.5) == []
    assert score_faults(source, {"sentiment": 4.5}, nll=6.0) == ["sentiment", "fluency"]
