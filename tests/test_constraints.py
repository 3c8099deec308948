import pytest
import torch

from mucoco_core.constraints.base import Gradient
from mucoco_core.constraints.bridge import carry
from mucoco_core.constraints.wmd import movers_distance

SOURCE = "the soup was cold and nobody cared"
TEXTS = ["The soup was cold.", "Regrettably, the soup arrived cold and no one was concerned.", "?"]
NAMES = ["formality", "sentiment", "age", "similarity", "wmd"]


@pytest.mark.parametrize("name", NAMES)
def test_batched_values_equal_single_ones(rewriter, name):
    constraint = rewriter.models.panel().by_name[name]
    singles = torch.cat([constraint.values(SOURCE, [text]) for text in TEXTS])
    assert torch.allclose(constraint.values(SOURCE, TEXTS), singles, atol=1e-3)


@pytest.mark.parametrize("name", NAMES)
def test_the_one_hot_value_is_the_texts_and_its_gradient_is_right(rewriter, name):
    constraint, text = rewriter.models.panel().by_name[name], TEXTS[1]
    column, table = constraint.names.index(name), constraint.encoder.table
    pieces = constraint.encoder.split([text])
    embeddings = torch.nn.functional.one_hot(pieces.ids, len(table)).float() @ table

    def value(shift):
        return constraint.raw([SOURCE], pieces, embeddings + shift)[0, column].item()

    assert value(0) == pytest.approx(constraint.values(SOURCE, [text])[0, column].item(), abs=1e-5)
    (gradient,) = constraint.gradients(SOURCE, [text], name)
    norm = gradient.vectors.norm().item()
    step = 2e-3 * gradient.vectors / norm
    assert (value(step) - value(-step)) / 4e-3 == pytest.approx(norm, rel=0.1)


def test_the_wmd_gradient_matches_finite_differences():
    rng = torch.Generator().manual_seed(0)
    source = torch.randn(5, 4, generator=rng, dtype=torch.double)
    texts = torch.randn(6, 4, generator=rng, dtype=torch.double, requires_grad=True)
    assert torch.autograd.gradcheck(lambda each: movers_distance(source, each), texts)


def test_wmd_ignores_order_and_prices_a_swapped_word():
    words = torch.eye(3)
    texts = torch.stack([words[[1, 0]], words[[0, 2]]])
    assert [movers_distance(words[:2], each).item() for each in texts] == pytest.approx([0, 0.5])


def test_the_bridge_shares_gradients_by_character_spans():
    gradient = Gradient(
        torch.tensor([[9.0], [1.0], [2.0], [4.0]]), [(0, 0), (0, 2), (2, 5), (6, 10)]
    )
    assert carry(gradient, [(0, 5), (5, 8), (8, 10)]).flatten().tolist() == [3, 2, 2]


def test_a_token_is_the_mean_of_its_pieces(rewriter):
    encoder = rewriter.models.critics.encoder
    (token,) = rewriter.models.generator.tokens("gladly")
    pieces = encoder.tokenizer.encode("gladly", add_special_tokens=False).ids
    embedded = rewriter.models.bridge(encoder, rewriter.models.generator.spell).embed(
        [token, token]
    )
    assert torch.allclose(embedded[1], encoder.table[pieces].mean(0))


@pytest.mark.parametrize(
    ("name", "rising"),
    [
        ("formality", ["yo wheres it at", "Where's my order?", "Kindly confirm the order status."]),
        ("sentiment", ["The room was filthy.", "The room was okay.", "The room was wonderful."]),
        ("age", ["this show is lowkey so good", "This programme is rather splendid, I must say."]),
    ],
)
def test_scales_rise_as_a_reader_expects(rewriter, name, rising):
    scores = [rewriter.score(text)[name] for text in rising]
    assert scores == sorted(scores)
    assert scores[-1] - scores[0] > (2.5 if name == "sentiment" else 0.6)


def test_word_salad_does_not_pass_for_formal(rewriter):
    assert rewriter.score("Teapot whereby notwithstanding aforesaid kindly.")["formality"] < 0.7


def test_similarity_minds_content_more_than_style(rewriter):
    source = "my bike got nicked outside the gym"
    restyled = rewriter.score("My bicycle was stolen outside the gym.", source)
    changed = rewriter.score("my phone got nicked outside the bank", source)
    assert restyled["similarity"] > 0.8 > changed["similarity"]
