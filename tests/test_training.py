import gzip
import json
import random
import re
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from mucoco_core import Rewriter
from mucoco_core.cli import main
from mucoco_core.commands.training import RECIPES
from mucoco_core.corpora import read_ladders
from mucoco_core.identity.words import detokenise
from mucoco_core.pretrained import WEIGHTS, merge_delta
from mucoco_core.training import corruptions, lora
from mucoco_core.training.ladders import RUNGS, load_ladders
from mucoco_core.training.loop import Folders, fit
from mucoco_core.training.pairs import Pair
from mucoco_core.training.paraphraser import TrainingParaphraser
from mucoco_core.training.reviewed_pairs import rivalled
from mucoco_core.training.reviews import (
    BLOGS_LAST,
    OWN,
    OWN_GLOSSED,
    RATED,
    TATOEBA,
    YELP,
    checksum,
    load_reviews,
)

ASSETS = Path(__file__).parents[1] / "assets"
CPU = torch.device("cpu")
ONE_WAY = ("idioms", "plain", "older", "younger")
TABLES = {
    "formality_pt16/train": "text\tscore\nWe shall reply in due course.\t2\nnah im good\t-2\n",
    "cebab5/train": "text\tlabel\nLovely soup.\t5\n",
    "sst5/train_phrases": "text\tlabel\nA dull film.\t2\n",
    "yelp_li/train_substitute": "text\tlabel\nwe did n't like it .\t0\ngood pie .\t1\n",
    "blog_age/train": "text\tlabel\n"
    + "".join(f"I walked {n} miles.\t{n % 2}\n" for n in range(9)),
    "tatoeba_fr_en/train": "fr\ten\tgroup\nIl dort sur mon lit.\tHe is asleep on my bed.\t1\n",
    "snli_cad/train": "text1\ttext2\tlabel\nA dog runs.\tA dog sleeps.\tcontradiction\n",
}


def write_reviews(pairs):
    reply, pie = checksum("We shall reply in due course."), checksum("Good pie.")
    bed, miles = checksum("He is asleep on my bed."), checksum("I walked 3 miles.")
    for name, records in {
        OWN: [{"source": "cu", "goal": "formal", "right": ["Goodbye."], "wrong": ["Copper."]}],
        OWN_GLOSSED: [
            {"source": "my bad", "goal": "formal", "right": ["Sorry."], "wrong": ["Bad."]}
        ],
        RATED: [
            {"checksum": reply, "goal": "casual", "written": ["we'll{8:15}soon"], "wrong": ["no"]},
            {"checksum": reply + 1, "goal": "formal", "written": ["{0:9}"]},
        ],
        TATOEBA: [{"checksum": bed, "goal": "casual", "right": ["he's{5:22}"]}],
        BLOGS_LAST: [{"checksum": miles, "goal": "casual", "right": ["{2:16}"]}],
        YELP: [{"checksum": pie, "goal": "negative", "right": ["Bad{4:9}"], "unflipped": ["Pie."]}],
    }.items():
        (folder := pairs / "reviews" / name).mkdir(parents=True)
        (folder / "few.jsonl").write_text("\n".join(map(json.dumps, records)))


def write_tables(data):
    for name, content in TABLES.items():
        (path := data / f"{name}.tsv.gz").parent.mkdir(parents=True)
        path.write_bytes(gzip.compress(content.encode()))


@pytest.fixture
def reviewed(tmp_path):
    write_tables(tmp_path / "data")
    write_reviews(tmp_path / "pairs")
    return Folders(tmp_path / "data", tmp_path / "pairs", tmp_path, tmp_path)


def test_a_public_review_is_spelt_out_from_the_data_folder(reviewed):
    (review,) = load_reviews(reviewed, RATED)
    assert (review.source, review.written) == (
        "We shall reply in due course.",
        ["we'll reply soon"],
    )


def test_each_folder_of_reviews_finds_its_table(reviewed):
    rights = [each.right for name in (TATOEBA, BLOGS_LAST) for each in load_reviews(reviewed, name)]
    assert rights == [["he's asleep on my bed"], ["walked 3 miles"]]


def test_a_wrong_rewrite_becomes_the_rival_of_a_right_one(reviewed):
    pairs = rivalled(reviewed, random.Random(0), CPU, (RATED, OWN, YELP))
    assert {(pair.target, pair.rival) for pair in pairs} == {
        ("we'll reply soon", "no"),
        ("Goodbye.", "Copper."),
        ("Bad pie.", "Pie."),
    }


def test_the_loss_is_lower_when_the_rival_is_the_less_likely():
    model, source = TrainingParaphraser(CPU), "The bus is late."
    likely, unlikely = source, "Late purple the is of."

    def rivalry(target, rival):
        return model.loss([Pair(source, target, {}, rival)]) - model.loss(
            [Pair(source, target, {})]
        )

    assert rivalry(likely, unlikely) < 0.1 < rivalry(unlikely, likely)


def test_no_held_out_text_is_among_the_ladders():
    def key(text):
        return re.sub(r"[^a-z0-9]", "", text.lower())

    folders = [ASSETS / "pairs" / name for name in (".", "close", "targeted")]
    groups = [group for folder in folders for group in load_ladders(folder).values()]
    ladders = [ladder for group in groups for ladder in group]
    shipped = Folders(ASSETS, ASSETS / "pairs", ASSETS, ASSETS)
    names = [folder.name for folder in (ASSETS / "pairs" / "reviews").glob(f"{OWN}*")]
    own = [each for name in names for each in load_reviews(shipped, name)]
    ladders += [[review.source, *review.right] for review in own]
    ladders += [each for name in ONE_WAY for each in read_ladders(ASSETS / "pairs" / name, 2)]
    heldout = read_ladders(ASSETS / "heldout", 3)
    assert len(ladders) > 4000 and len(heldout) == 400
    assert not {key(t) for row in heldout for t in row[1:]} & {
        key(t) for row in ladders for t in row
    }


def test_a_malformed_ladder_is_named(tmp_path):
    (tmp_path / "a.txt").write_text("a | b\n\nc\n")
    with pytest.raises(ValueError, match="a.txt, line 3"):
        read_ladders(tmp_path, 2)


def test_shipped_weights_stay_small():
    sizes = [path.stat().st_size for path in WEIGHTS.rglob("*")]
    assert max(sizes) < 10e6 and sum(sizes) < 45e6


def test_detokenise():
    assert detokenise("i did n't pay $ 5 ( really ) !") == "I didn't pay $5 (really)!"


def test_a_graft_flips_only_one_opinion():
    grafted = corruptions.graft(
        "cold rice and rude staff", "warm rice and kind staff", random.Random(0), ()
    )
    assert grafted in ("warm rice and rude staff", "cold rice and kind staff")


def test_training_resumes_and_its_delta_merges(tmp_path, monkeypatch):
    monkeypatch.setattr(lora, "fastest_float", lambda device: torch.float32)

    def fresh():
        torch.manual_seed(0)
        return torch.nn.Sequential(torch.nn.Linear(4, 3)).requires_grad_(False)

    inputs, seen = torch.ones(2, 4), []

    def train(steps):
        model = fresh()
        lora.adapt(model, 2, CPU)

        def loss(batch):
            seen.extend(batch)
            return model(inputs).square().mean()

        fit(model, [[step] for step in range(steps)], loss, 0.05, tmp_path / "a.safetensors")
        return model

    train(40)
    trained, merged = train(100), fresh()
    merge_delta(merged, lora.trainable(trained))
    assert seen == list(range(100))
    assert torch.allclose(merged(inputs), trained(inputs), atol=1e-5)
    assert merged(inputs).norm() < 0.5 * fresh()(inputs).norm()


def test_held_back_training_ends_part_way_even_when_resumed(tmp_path):
    def train(held_back):
        model = torch.nn.Linear(1, 1, bias=False)
        torch.nn.init.zeros_(model.weight)
        fit(model, [[0]] * 5, lambda _: model.weight.sum(), 0.1, tmp_path / "a", held_back)
        return model.weight.item()

    first, resumed, whole = train(0.25), train(0.25), train(0.0)
    assert first == resumed == pytest.approx(0.75 * whole) and whole < 0


def test_the_recipes_make_weights_that_load(tmp_path):
    write_tables(tmp_path / "data")
    others = ["meaning", "verdicts", *ONE_WAY, "french", "close/formality", "targeted/age"]
    for kind in [*RUNGS, *others]:
        lines = min((ASSETS / "pairs" / kind).iterdir()).read_text("utf-8").splitlines()
        (folder := tmp_path / "pairs" / kind).mkdir(parents=True)
        (folder / "few.txt").write_text("\n".join(sorted(lines, key=len)[:4]), "utf-8")
    write_reviews(tmp_path / "pairs")
    (tmp_path / "output").mkdir()
    (tmp_path / "output" / "glossary.txt").write_text("hella | very\n")
    folders = [f"--{name}={tmp_path / name}" for name in ("data", "pairs", "checkpoints", "output")]
    for recipe in RECIPES:
        assert main(["train", recipe, *folders]) == 0
        delta = load_file(tmp_path / "output" / f"{recipe}.safetensors")
        assert all(tensor.any() for name, tensor in delta.items() if name.endswith(".up"))
    assert 1 <= Rewriter.load("cpu", tmp_path / "output").score("Hello.")["sentiment"] <= 5
