"""A user's classifiers, functions, generators and translators."""

import json
import string
import warnings

import pytest
import sentencepiece
import torch
import transformers
from support import SST2

from mucoco_core import Rewriter
from mucoco_core.constraints.base import Differentiable
from mucoco_core.constraints.classifier import load_classifier
from mucoco_core.generators.codes import encode_codes
from mucoco_core.generators.decoding import finish, write
from mucoco_core.generators.hub import HubGenerator
from mucoco_core.pretrained import MEANING_BASE, fetch
from mucoco_core.request import SOLVERS
from mucoco_core.saved import dump_run, load_run

CPU = torch.device("cpu")
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TEXTS = ["A dull film.", "Honestly, it's a wonderful, wonderful film <s> 🎉"]
PAIRS = {"le chat dort": "the cat sleeps", "merci pour le livre": "thank you for the book"}


@pytest.fixture(scope="module")
def own():
    constraints = {"upbeat": f"{SST2}:positive", "words": lambda source, text: len(text.split())}
    return Rewriter.load("cpu", constraints=constraints)


def test_a_classifier_is_a_constraint(own):
    result = own.rewrite("The film was dull and the acting was weak.", {"upbeat": 0.9})
    (fresh,) = transformers.pipeline("text-classification", SST2, device="cpu")(result.text)
    assert result.satisfied and fresh["label"] == "POSITIVE"
    assert result.scores["upbeat"] == pytest.approx(fresh["score"], abs=1e-4)
    assert load_run(dump_run(result)).pick(at_most={"upbeat": 0.1}).scores["upbeat"] < 0.1


@pytest.mark.parametrize("solver", ["guided", "rerank"])
def test_a_function_is_a_constraint(own, solver):
    text = "I would be most grateful if you could kindly send me the report."
    result = own.rewrite(text, at_most={"words": 8}, solver=solver)
    assert result.satisfied and len(result.text.split()) == result.scores["words"] <= 8


def tiny_classifier(folder, kind, **shape):
    transformers.AutoTokenizer.from_pretrained(fetch(MEANING_BASE)).save_pretrained(folder)
    torch.manual_seed(0)
    model = getattr(transformers, f"{kind}ForSequenceClassification")
    model(model.config_class(vocab_size=50265, initializer_range=0.5, **shape)).save_pretrained(
        folder
    )
    return f"{folder}:LABEL_1"


@pytest.mark.parametrize("kind", ["wordpiece", "bpe", "GPT2", "Bart"])
def test_any_classifier_agrees_with_the_library(kind, tmp_path):
    if kind == "GPT2":
        spec = tiny_classifier(tmp_path, kind, n_embd=8, n_layer=1, n_head=1)
    elif kind == "Bart":
        spec = tiny_classifier(tmp_path, kind, d_model=16, encoder_layers=1, decoder_layers=1)
    else:
        spec = {"wordpiece": f"{SST2}:POSITIVE", "bpe": f"{fetch(MEANING_BASE)}:neutral"}[kind]
    classifier, (model, _, label) = load_classifier("own", spec, CPU), spec.rpartition(":")
    library = transformers.pipeline("text-classification", model, device="cpu", top_k=None)
    answers = [library(text, split_special_tokens=True)[0] for text in TEXTS]
    expected = [each["score"] for answer in answers for each in answer if each["label"] == label]
    assert classifier.values("", TEXTS).sigmoid()[:, 0].tolist() == pytest.approx(
        expected, abs=1e-3
    )
    if kind in ("wordpiece", "bpe"):
        assert classifier.kind == {"wordpiece": "opinion", "bpe": "probability"}[kind]
    assert isinstance(classifier, Differentiable) == (kind != "Bart")
    if kind != "Bart":
        assert classifier.gradients("", TEXTS, "own")[1].vectors.norm() > 0


@pytest.mark.parametrize(
    ("own", "message"),
    [
        ({"constraints": {"glad": f"{SST2}:happy"}}, "Choose from NEGATIVE, POSITIVE"),
        ({"constraints": {"glad": SST2}}, "MODEL:LABEL"),
        ({"constraints": {"age": len}}, "is taken"),
        ({"constraints": {"a b": len}}, "letters, digits"),
        ({"constraints": {"glad": 5}}, "function of"),
        ({"prompt": "{text}"}, "needs the generator"),
        ({"generator": SMOL, "prompt": "Rewrite it"}, "needs {text}"),
    ],
)
def test_a_bad_choice_names_its_cause(own, message):
    with pytest.raises(ValueError, match=message):
        Rewriter.load("cpu", **own)


def test_remote_code_and_pickles_are_never_run(tmp_path):
    spec = tiny_classifier(tmp_path, "GPT2", n_embd=8, n_layer=1, n_head=1)
    (tmp_path / "model.safetensors").rename(tmp_path / "pytorch_model.bin")
    with pytest.raises(OSError, match="safetensors"):
        load_classifier("own", spec, CPU)
    (tmp_path / "code.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = {"model_type": "novel", "auto_map": {"AutoConfig": "code.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(OSError, match="no code of its own"):
        load_classifier("own", spec, CPU)
    assert not (tmp_path / "ran").exists()


@pytest.fixture(scope="module")
def marian(tmp_path_factory):
    """A tiny Marian that has learnt two sentences."""
    folder = tmp_path_factory.mktemp("marian")
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*PAIRS, *PAIRS.values(), string.ascii_lowercase]),
        model_prefix=folder / "pieces", vocab_size=60, hard_vocab_limit=False, minloglevel=2,
    )  # fmt: skip
    pieces = [line.split("\t")[0] for line in (folder / "pieces.vocab").read_text().splitlines()]
    words = dict.fromkeys(["</s>", "<unk>", *pieces, "<pad>"])
    (folder / "vocab.json").write_text(json.dumps({word: at for at, word in enumerate(words)}))
    files = [str(folder / name) for name in ("pieces.model", "pieces.model", "vocab.json")]
    with warnings.catch_warnings(action="ignore"):  # it recommends sacremoses
        tokenizer, pad = transformers.MarianTokenizer(*files), len(words) - 1
    torch.manual_seed(0)
    config = transformers.MarianConfig(
        vocab_size=len(words), d_model=32, encoder_layers=1, decoder_layers=1, encoder_ffn_dim=64,
        decoder_ffn_dim=64, pad_token_id=pad, decoder_start_token_id=pad, scale_embedding=True,
        encoder_attention_heads=2, decoder_attention_heads=2, dropout=0.0,
    )  # fmt: skip
    model = transformers.MarianMTModel(config)
    batch = tokenizer([*PAIRS], text_target=[*PAIRS.values()], padding=True, return_tensors="pt")
    optimiser = torch.optim.Adam(model.parameters(), 5e-3)
    for _ in range(150):
        optimiser.zero_grad()
        model(**batch).loss.backward()
        optimiser.step()
    for part in (model, tokenizer):
        part.save_pretrained(folder / "model")
    return str(folder / "model")


def test_marian_translates_under_every_solver(marian):
    rewriter = Rewriter.load("cpu", translator=marian)
    assert rewriter.translate("le chat dort").text == "the cat sleeps"
    for solver in SOLVERS:
        request = {"formality": 0.99}
        result = rewriter.translate("merci pour le livre", request, solver=solver, iterations=2)
        assert result.candidates[0].text == "thank you for the book" and len(result.steps) > 1


@pytest.mark.parametrize("name", ["marian", "google/flan-t5-small", SMOL])
def test_a_hub_generator_keeps_the_contract(name, request, monkeypatch):
    monkeypatch.setattr("mucoco_core.generators.hub.fastest_float", lambda device: torch.float32)
    prompt = "Translate to English, and say no more: {text}"
    if name == "marian":
        name, prompt = request.getfixturevalue("marian"), "{text}"
    model = HubGenerator(name, prompt, CPU).condition("merci pour le livre")
    code = encode_codes([{}], CPU)
    (whole,) = write(model, code)
    read, log_probs = model.read([whole], code)
    rows = model.select(read, [0, 0])
    rows.tokens = [whole[:1], whole[:3]]
    assert finish(model, rows) == [whole, whole]
    relaxed = model.relaxed(model.embed(torch.tensor([whole])), code)
    assert torch.allclose(relaxed, log_probs, atol=1e-2)
    texts = [model.text(whole), "the cat sleeps"]
    alone = [-log_probs[0].amax(1).mean().item(), model.nll(texts[1:]).item()]
    assert model.nll(texts).tolist() == pytest.approx(alone, abs=1e-3)


def test_a_causal_model_replaces_the_paraphraser():
    result = Rewriter.load("cpu", generator=SMOL).rewrite(
        "cant come today", {"formality": 0.5}, iterations=2
    )
    assert len(result.steps) == 3 and max(c.scores["formality"] for c in result.candidates) > 0.5
