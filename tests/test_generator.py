from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
import torch

from mucoco_core.corpora import read_ladders
from mucoco_core.generators.bart import PROMPT, CodedBart, Group
from mucoco_core.generators.codes import encode_codes
from mucoco_core.generators.decoding import finish, write
from mucoco_core.generators.paraphraser import Paraphraser
from mucoco_core.kernels import Int8Kernel
from mucoco_core.packed import pack
from mucoco_core.planning import Planner
from mucoco_core.pretrained import WEIGHTS
from mucoco_core.request import Request
from mucoco_core.saved import dump_run, load_run
from mucoco_core.solvers.simplex import simplex

CPU = torch.device("cpu")
FORMAL = encode_codes([{"formality": 2}], CPU)


@pytest.fixture(scope="module")
def model(rewriter):
    return rewriter.models.generator.condition("can u pick up some milk on the way home")


@torch.no_grad()
def test_the_decoder_loop_equals_the_librarys():
    network = CodedBart()
    source, output = torch.tensor([[0, 713, 16, 2]]), torch.tensor([[*PROMPT, 713, 16]] * 2)
    memory = network.encode(source, source >= 0)
    ours = network.decode([Group(network.table[output], FORMAL.repeat(2, 1) * 0, memory)])[0]
    theirs = network.bart(source, decoder_input_ids=output[:1]).last_hidden_state
    assert torch.allclose(ours[1], theirs[0], atol=1e-4)


def test_a_packed_layer_equals_the_plain_one_in_both_directions():
    layer, inputs = torch.nn.Linear(8, 5), torch.randn(2, 3, 8, requires_grad=True)
    outputs = [each(inputs) for each in (layer, pack(layer, CPU))]
    gradients = [torch.autograd.grad(each.square().sum(), inputs)[0] for each in outputs]
    assert torch.allclose(*outputs, atol=1e-5) and torch.allclose(*gradients, atol=1e-5)


def test_int8_stays_close_in_both_directions_despite_a_huge_feature_and_a_huge_row():
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(256, 40), torch.randn(2, 3, 256)
    with torch.no_grad():
        inputs[..., 7], layer.weight[:, 7] = 60, 0
        inputs[0, 0] *= 1000
        inputs[1, 1] = 0
    outputs = [each(inputs.requires_grad_()) for each in (layer, pack(layer, CPU, int8=True))]
    gradients = [torch.autograd.grad(each.sum(), inputs)[0] for each in outputs]
    for exact, rounded in (outputs, gradients):
        assert ((exact - rounded).norm(dim=-1) < 0.12 * exact.norm(dim=-1)).all()


def test_the_fast_paraphraser_agrees_with_float32(rewriter, monkeypatch):
    monkeypatch.setattr("mucoco_core.generators.bart.fastest_float", lambda device: torch.float32)
    monkeypatch.setattr(Int8Kernel, "takes", lambda weight: False)
    exact = Paraphraser(WEIGHTS, rewriter.models.glossary, CPU)
    rows = read_ladders(Path(__file__).parents[1] / "assets" / "heldout" / "tune.txt", 3)[::10]

    def read(generator):
        models = [(generator.condition(source), text) for _, source, text in rows]
        tops = [each.read([each.tokens(text)], FORMAL)[1][0].argmax(1) for each, text in models]
        return torch.cat(tops).cpu(), torch.cat([each.nll([text]) for each, text in models]).cpu()

    (tops, nlls), (exact_tops, exact_nlls) = read(rewriter.models.generator), read(exact)
    assert (tops == exact_tops).float().mean() > 0.96 and (nlls - exact_nlls).abs().mean() < 0.04


def test_rows_resumed_at_different_positions_write_the_same_output(model):
    (whole,) = write(model, FORMAL)
    rows = model.select(model.read([whole], FORMAL)[0], [0, 0])
    rows.tokens = [whole[:2], whole[:6]]
    assert finish(model, rows) == [whole, whole]


def test_an_edit_rejoins_its_draft(model):
    (whole,) = write(model, FORMAL)
    marked = [*whole[:-1], *model.tokens("zebra")]
    rows, _ = model.read([marked], FORMAL)
    rows.tokens = [marked[:2]]
    assert finish(model, rows, tails=[marked[1:]]) == [marked]


def test_nll_prefers_a_paraphrase_and_ignores_padding(model):
    texts = [
        "Could you buy some milk on your way home?",
        "Milk home you the pick.",
        "It is raining.",
    ]
    together = model.nll(texts).tolist()
    assert together == pytest.approx([model.nll([text]).item() for text in texts], abs=0.05)
    assert together[0] + 1 < min(together[1:])


def test_every_partial_result_of_algorithm_1_holds_its_steps_and_can_be_saved(rewriter):
    request = {"at_least": {"formality": 0.7}, "solver": "simplex", "iterations": 14}
    partials = list(rewriter.stream("thx for ur help", **request))
    assert len(partials[-1].steps) == 15
    for each in partials:
        assert {step.text for step in each.steps} <= {found.text for found in each.candidates}
        assert load_run(dump_run(each)).candidates == each.candidates


def test_caching_does_not_change_algorithm_1(rewriter):
    def run(cached):
        solver = partial(simplex, iterations=20, offsets=(0,), cached=cached)
        planner = Planner.of(rewriter.models, Request({"formality": 0.7}))
        *_, result = replace(planner, solver=solver).search("thx for ur help")
        return [replace(step, pushes={}) for step in result.steps]

    steps = run(cached=True)
    assert steps == run(cached=False)
    assert steps[1].thresholds["formality>="] < steps[-1].thresholds["formality>="] == 0.7
