import json
import math
from itertools import product

import pytest
import torch
from safetensors.torch import load_file

from mucoco_core.arae.corpus import Domain
from mucoco_core.arae.losses import contrastive_loss, critic_loss, mine_positives
from mucoco_core.arae.model import Autoencoder, nucleus
from mucoco_core.arae.settings import VARIANTS, Settings
from mucoco_core.arae.trainer import Trainer
from mucoco_core.arae.transfer import Transferrer
from mucoco_core.cli import main
from mucoco_core.training import arae as recipe

CPU = torch.device("cpu")


def trainer_of(**settings):
    torch.manual_seed(0)
    domains = [Domain(torch.randint(6, 30, (99, 5)), torch.randint(2, (99, 6))) for _ in "st"]
    return Trainer(Autoencoder(30, 16), domains, Settings(width=16, **settings), CPU)


@pytest.mark.parametrize(
    ("variant", "generator", "critic"), [*product(["clf", "contra"], *[[True, False]] * 2)]
)
def test_each_cooperative_loss_moves_the_encoder_and_the_critic(
    variant, generator, critic, monkeypatch
):
    """Against the same run with that loss made worthless, so that the batches are the same."""
    trainers = []
    for weight in (1, 0):
        trainer = trainer_of(variant=variant, on_generator=generator, on_critic=critic)
        real = trainer.cooperation
        monkeypatch.setattr(trainer, "cooperation", lambda *a, w=weight, real=real: w * real(*a))
        trainer.optimisers["adversary"].defaults["lr"] = 0  # or the critic would move the encoder
        trainer.iterate(0)
        trainers.append(trainer.state_dict())
    moved = {name for name in trainers[0] if not torch.equal(*(each[name] for each in trainers))}
    assert ("model.encoder.weight_hh_l0" in moved) == generator
    assert ("critic.0.weight" in moved) == critic


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_learns(variant):
    trainer = trainer_of(variant=variant)
    losses = [trainer.iterate(0) for _ in range(12)]
    assert losses[-1] < losses[0] - 0.1


def test_the_critic_loss_of_a_linear_critic():
    real, fake = torch.tensor([[2.0, 0.0]]), torch.tensor([[1.0, 0.0]])
    assert critic_loss(lambda z: 3 * z[:, 0], real, fake).item() == pytest.approx(-3 + 0.1 * 2**2)


def test_positives_share_most_labels_and_the_loss_is_equation_4():
    labels = torch.tensor([[0, 0], [1, 1], [0, 1], [1, 1], [0, 0], [1, 0]])
    assert mine_positives(labels, 1)[:2].tolist() == [[2, 4], [2, 3]]
    assert contrastive_loss(torch.ones(6, 3), labels, 1) == pytest.approx(-math.log(2 / 5) / 2)


def test_the_nucleus_drops_the_tail():
    logits = (0.4 * torch.tensor([0.15, 0.5, 0.35]).log()).repeat(200, 1)
    drawn = [set(nucleus(logits, p, torch.Generator()).tolist()) for p in (0, 0.6, 0.9)]
    assert drawn == [{1}, {1, 2}, {0, 1, 2}]


@pytest.fixture
def files(tmp_path):
    things = ["tea", "soup", "room", "bed", "staff", "view", "cake", "pool"]
    for name, words in {
        "bad": ["awful", "poor", "grim"],
        "good": ["great", "fine", "nice"],
    }.items():
        lines = product(["the", "my", "our", "that"], things, ["was", "is"], words)
        (tmp_path / f"{name}.txt").write_text("\r\n".join(map(" ".join, lines)))
    return [tmp_path / "bad.txt", tmp_path / "good.txt"]


def test_the_command_learns_a_toy_transfer(files, tmp_path, parser, capsys):
    options = [
        f"--output={tmp_path}/toy",
        f"--checkpoints={tmp_path}",
        "--width=48",
        "--iterations=200",
    ]
    assert main(["train", "arae", *map(str, files), *options]) == 0
    assert main(["transfer", "our soup was grim", "--to=good", f"--checkpoint={tmp_path}/toy"]) == 0
    assert capsys.readouterr().out.splitlines()[-1] in {
        f"Our soup was {word}" for word in ("great", "fine", "nice")
    }


def test_training_resumes_exactly_and_keeps_the_best(files, tmp_path, monkeypatch):
    monkeypatch.setattr(recipe, "CHECK_EVERY", 2)

    def train(name, scores, iterations=6):
        def judge(*arguments):
            return {"AGG": scores.pop(0)}

        settings = Settings("dct", width=8, iterations=iterations)
        recipe.train_arae(files, tmp_path / name, settings, lambda texts: judge, tmp_path, CPU)
        return load_file(tmp_path / name / recipe.STATE)

    with pytest.raises(IndexError):
        train("resumed", [1, 3])
    resumed, whole = train("resumed", [2]), train("whole", [1, 3, 2])
    assert all(torch.equal(resumed[name], whole[name]) for name in whole)
    assert json.loads((tmp_path / "resumed/config.json").read_text())["dev"]["iteration"] == 4
    with pytest.raises(ValueError, match="other files or options"):
        train("whole", [], iterations=8)


def test_the_shipped_model_flips_and_reports_unknown_words(rewriter, parser):
    model = Transferrer.load()
    moved = model.transfer("The service was terrible.\n- The kumquatade was awful.", "positive")
    assert moved.unknown == ["kumquatade"] and len(moved.kept) == 6
    first, _ = moved.text.split("\n- ")
    assert "service" in first and rewriter.score(first)["sentiment"] > 4
    french = model.transfer("La soupe était froide et le serveur désagréable.", "positive")
    assert french.text == french.source and "unchanged" in french.note
    with pytest.raises(ValueError, match="reads 40"):
        model.transfer("so " * 41, "positive")


@pytest.mark.gpu
def test_it_trains_on_a_gpu(files, tmp_path):
    settings, cuda = Settings("dct", width=48, iterations=200), torch.device("cuda")
    recipe.train_arae(
        files, tmp_path / "toy", settings, lambda _: lambda *_: {"AGG": 1}, tmp_path, cuda
    )
    moved = Transferrer.load(tmp_path / "toy", "cuda").checkpoint.transfer(
        ["my tea is poor"], "good"
    )
    assert moved[0] in {f"My tea is {word}" for word in ("great", "fine", "nice")}
