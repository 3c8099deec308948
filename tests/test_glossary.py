import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mucoco_core import Rewriter
from mucoco_core.constraints.guards import glossed_faults
from mucoco_core.generators.paraphraser import CLOSE_GLOSS, OPEN_GLOSS, source_tokens
from mucoco_core.glossary import GAP, Glossary, index_entries, key, read_entries
from mucoco_core.lexicon import Lexicon
from mucoco_core.pretrained import PARAPHRASER_BASE, WEIGHTS, load_tokenizer
from mucoco_core.spelling import respell

LEXICON = Lexicon.load(WEIGHTS)
FEW = [
    ["call _ off", "cancel"],
    ["call it a day", "stop"],
    ["call", "telephone"],
    ["blow _ up", "explode"],
    ["chuck", "throw"],
    ["can't be arsed", "am unwilling"],
    ["min", "minute"],
    ["w/o", "without"],
]
GLOSSARY = Glossary(LEXICON, index_entries(FEW))
SHIPPED = Glossary.load(WEIGHTS)


@pytest.mark.parametrize(
    "annotated",
    [
        "Called off [cancel].",
        "she's calling the party off [cancel] w/o [without] us",
        "call [telephone] me when you get off",
        "call [telephone] me, off you go",
        "let's call it a day [stop]",
        'he wrote “blew up” and "called off", then it blew up [explode]',
        "it blew up [explode]",
        "cant be arsed [am unwilling]",
        "CAN’T BE ARSED [am unwilling]",
        "chuuuuck [throw] it to Chuck",
        "run `call off` or see https://example.com/chuck",
        "mining takes 5 mins [minute]",
        "a tremendus [tremendous] view",
    ],
)
def test_a_gloss_follows_its_expression(annotated):
    text = annotated
    for meaning in [meaning for _, meaning in FEW] + ["tremendous"]:
        text = text.replace(f" [{meaning}]", "")
    assert GLOSSARY.annotate(text) == annotated


@given(st.text() | st.lists(st.sampled_from(["call", "off", "_", "’", "é", "-", " "])).map("".join))
def test_the_pieces_make_up_the_text(text):
    assert "".join(piece for piece, _ in SHIPPED.explain(text)) == text


@pytest.mark.parametrize("word", ["virality", "nephrology", "categorise", "Moffat", "tbh", "table"])
def test_a_term_a_name_or_a_word_is_not_respelt(word):
    assert respell(word, LEXICON) is None


def test_each_shipped_expression_is_listed_once_and_starts_and_ends_in_a_word():
    expressions = [key(expression).split() for expression, _ in read_entries(WEIGHTS)]
    assert len(set(map(tuple, expressions))) == len(expressions) > 10_000
    assert not any(GAP in (words[0], words[-1]) for words in expressions)


def test_no_text_reads_as_a_gloss():
    tokenizer = load_tokenizer(PARAPHRASER_BASE)
    typed, real = (source_tokens(t, tokenizer, GLOSSARY)[1:] for t in ("a <unk> b <s>", "chuck it"))
    assert not {OPEN_GLOSS, CLOSE_GLOSS} & set(typed)
    assert tokenizer.decode(real[real.index(OPEN_GLOSS) + 1 : real.index(CLOSE_GLOSS)]) == " throw"


@pytest.mark.parametrize(
    ("source", "text", "fails"),
    [
        ("beats me why it rattles", "I do not know why it rattles.", False),
        ("beats me why it rattles", "I do not know why it does not rattle.", True),
        ("beats me why it rattles", "beats me why it doesn't rattle", True),
        ("i dunno why it rattles", "I do not know why it does not rattle.", True),
        ("its flaky and it saves my work", "It is flaky and does not save my work.", True),
        ("i know why it rattles", "I do not know why it rattles.", True),
    ],
)
def test_an_expression_may_hide_a_negation(source, text, fails):
    assert ("negation" in glossed_faults(source, text, SHIPPED)) == fails


def test_a_sentence_of_nothing_but_slang_still_fits_the_models(rewriter):
    assert rewriter.rewrite("np " * 150, {"formality": 0.7}, iterations=1).candidates


def test_a_weights_folder_brings_its_own_glossary(tmp_path):
    weights = shutil.copytree(WEIGHTS, tmp_path / "weights")
    (weights / "glossary.txt").write_bytes(b"\xef\xbb\xbfblue box | server\r\n")
    glossary = Rewriter.load("cpu", weights, lazy=True).models.glossary
    assert glossary.annotate("the blue box is kaput") == "the blue box [server] is kaput"
