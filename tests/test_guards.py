import pytest

from mucoco_core.archive import DOUBTFUL
from mucoco_core.constraints.crossing import translation_faults
from mucoco_core.constraints.guards import text_faults
from mucoco_core.constraints.referee import MOST_DOUBT
from mucoco_core.lexicon import Lexicon
from mucoco_core.pretrained import WEIGHTS

LEXICON = Lexicon.load(WEIGHTS)


@pytest.mark.parametrize(
    ("source", "text", "fault"),
    [
        ("I owe you 25 for lunch", "I owe you 52 for lunch.", "numbers"),
        ("bring two chairs", "Please bring three chairs.", "numbers"),
        ("Rent is due on the sixth.", "rent's due on the seventh", "numbers"),
        ("third time its broken", "It has broken.", "numbers"),
        ("bring some chairs", "Please bring 4 chairs.", "numbers"),
        ("it fell by -5 today", "It fell by 5 today.", "numbers"),
        ("Oksana is running late", "She is running late.", "names"),
        ("tell sarah we left", "Please tell her that we left.", "names"),
        ("ask laura for it", "Please ask for it.", "names"),
        ("tell him we left", "Please tell Robert that we left.", "names"),
        ("see you on Monday", "I will see you on Tuesday.", "names"),
        ("see https://example.com/a ok", "Please see https://example.com/b.", "verbatim"),
        ("ping @dev_ops now", "Please contact them now.", "verbatim"),
        ("run `make all` first", "Please run `make` first.", "verbatim"),
        ("nice work 🎉", "That is good work.", "verbatim"),
        ("i cant come", "I can attend.", "negation"),
        ("i can come", "I cannot attend.", "negation"),
        ("its not cheap and it doesnt work", "It is cheap and it does not work.", "negation"),
        ("They boarded without tickets.", "they got on w/ tickets", "negation"),
        ("tea with milk pls", "Tea without milk, please.", "negation"),
        ("left w/out my keys", "I left with my keys.", "negation"),
        ("im late", "We are late.", "person"),
        ("he is late", "She is late.", "person"),
        ("i cant come", "Unfortunately, I can attend.", "negation"),
        ("we land at 2 a.m.", "We arrive at 4 a.m.", "numbers"),
        ("its $4 a month", "It is $2 a month.", "numbers"),
        ("take 2 a day", "Take 4 a day.", "numbers"),
        ("it no longer works", "It works.", "negation"),
        ("its _really_ late", "It is really late.", "verbatim"),
        ("call at 9am", "Please call at 9pm.", "numbers"),
        ("it cost 5 million", "It cost 5 thousand.", "numbers"),
        ("its 20 euros", "It is $20.", "verbatim"),
        ("ask quorvath abt it", "Please ask them about it.", "terms"),
        ("paid it yday", "I paid it today.", "days"),
        ("This is bad.", "this is shit", "profanity"),
        ("it is good", "It is good good.", "repetition"),
        ("they were kind and polite", "They were rude and rude.", "repetition"),
        ("can we push the change", "May we change the change?", "repetition"),
        ("It is good.", "its good!!!!!!", "repetition"),
        ("It is slow and dear.", "its a pain and a pain", "repetition"),
        ("This is based on motion.", "this's based on motion", "spelling"),
        ("He gave an account.", "he gave a explanation", "spelling"),
        ("it is good", "It is excellous.", "spelling"),
        ("The price is high.", "the price's high", "spelling"),
        ("You are early.", "u're early", "spelling"),
        ("bring a coat (a warm one)", "Please bring a coat (a warm one.", "spelling"),
        ("we swam n played cards", "We played cards and we played.", "repetition"),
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
        ("take 2 a day til Apr 5", "Take two a day until April 5."),
        ("its on the 9th floor", "It is on the ninth floor."),
        ("went 2 the shop", "I went to the shop."),
        ("it doesnt work anymore", "It no longer works."),
        ("see “https://example.com”", 'Please see "https://example.com".'),
        ("left w/o my keys", "I left without my keys."),
        ("stuck here with no wifi", "I am stranded here without wifi."),
        ("its just this once", "It is a one-time exception."),
        ("done with zero issues", "It was completed without issues."),
        ("plans A & B r fine", "Plans A and B are fine."),
        ("thx prof", "Thank you, Professor."),
        ("c u tmrw", "I will see you tomorrow."),
        ("its 20 bucks", "It costs $20."),
        ("omg can't wait to see paris", "I look forward to seeing Paris."),
        ("Gonna check https://example.com/x.", "I will check https://example.com/x"),
        ("THE PRINTER IS BROKEN", "The printer is broken."),
        ("The door of the office is open.", "the office door's open :)"),
        ('so he said "come in', 'He said, "Come in."'),
    ],
)
def test_a_faithful_rewrite_passes(source, text):
    assert text_faults(source, text, LEXICON) == []


@pytest.mark.parametrize(
    ("french", "english", "faults"),
    [
        ("Il y en a 1 200, à 3,50 €.", "There are 1,200, at €3.50.", []),
        ("Viens à 18h30 avec 2 amis.", "Come at 6:30 pm with two friends.", []),
        ("Viens à 15h30.", "Come at 9:00.", ["numbers"]),
        ("Ça coûte 20 €.", "It costs $20.", ["numbers"]),
        ("Je ne sais pas.", "Je ne sais pas.", ["english"]),
        ("Bonjour Léa.", "Hello Helen.", ["names"]),
        ("Bonjour Monsieur.", "Hello, sir.", []),
        ("Salut Léa.", "Welcome home.", ["names"]),
        ("Je vais en Allemagne.", "I am going to Germany.", []),
        ("Je pars demain.", "I am leaving today.", ["days"]),
        ("Hier soir, comme tous les jeudis.", "Last night, like every Thursday.", []),
        ("Le lendemain, un cahier.", "The next day, a notebook.", []),
        ("Il y en a 12.", "There are 21.", ["numbers"]),
        ("Vois https://example.fr/a 🎉", "See https://example.fr/a", ["verbatim"]),
    ],
)
def test_the_guards_that_cross_languages(french, english, faults):
    assert translation_faults(french, english, LEXICON) == faults


def test_the_meaning_critic_sees_lost_and_changed_content(rewriter):
    texts = [
        "The shop was closed, so we went home and ordered pizza.",
        "The shop was closed.",
        "The shop was open, so we went inside and sold pizza.",
    ]
    source = "the shop was shut so we went home and ordered pizza"
    whole, *others = rewriter.models.meaning.doubts(source, texts)
    assert whole < DOUBTFUL and min(others) > MOST_DOUBT


@pytest.mark.parametrize(
    "text", ["u comin 2nite", "ok", "Thanks Oksana", "omg sooooo gooood", "k", "I’m Sam"]
)
def test_chat_reads_as_english(text):
    assert LEXICON.reads_as_english(text)


@pytest.mark.parametrize(
    "text",
    [
        "je ne sais pas ce que tu veux dire",
        "Das Essen war sehr kalt.",
        "no me gusta la sopa",
        "你好",
    ],
)
def test_other_languages_do_not(text):
    assert not LEXICON.reads_as_english(text)
