from functools import partial

import pytest

from mucoco_core.pooling import together
from mucoco_core.saved import dump_run, load_run

FRENCH = "Je peux pas venir, ma voiture est en panne."


def test_formality_is_met_and_xsim_is_exact(rewriter):
    plain, formal = rewriter.translate(FRENCH), rewriter.translate(FRENCH, {"formality": 0.7})
    assert formal.source == FRENCH and "car" in plain.text
    assert plain.scores["formality"] < 0.7 and formal.satisfied
    fresh = rewriter.score(formal.text, FRENCH, translate=True)
    assert formal.scores == pytest.approx(fresh, abs=1e-3) and fresh["similarity"] < 1
    assert load_run(dump_run(formal)) == formal
    with pytest.raises(ValueError, match="another text"):
        rewriter.rewrite(FRENCH, resume=formal)


def test_sources_of_different_lengths_get_their_own_nll_in_one_batch(rewriter):
    texts = ["Thank you.", "I can't come, my car has broken down."]
    calls = [
        partial(rewriter.models.translator.condition(source).nll, texts)
        for source in ("Merci.", FRENCH)
    ]
    for batched, call in zip(together(calls), calls, strict=True):
        assert batched.tolist() == pytest.approx(call().tolist(), abs=0.1)


def test_layout_links_and_emoji_survive(rewriter):
    text = "Bonjour Léa,\n\n- Regarde https://example.fr/a?b=1 ce soir 🎉\n- Il reste 12 places.\n"
    result = rewriter.translate(text)
    assert result.text.count("\n- ") == 2 and "Bonjour" not in result.text
    assert all(part in result.text for part in ("https://example.fr/a?b=1", "🎉", "12"))
    greeting = result.sentences[0]
    assert greeting.text.endswith(",") and ("Léa" in greeting.text or not greeting.satisfied)


def test_hints_teach_the_translator_rare_words(rewriter, monkeypatch):
    words = {"tournevis": "screwdriver", "arrosoir": "watering can", "oreiller": "pillow"}
    words |= {"cadenas": "padlock", "aspirateur": "vacuum", "peigne": "comb", "balai": "broom"}

    def known():
        sources = [f"Mon frère a acheté un {french}." for french in words]
        texts = [each.text for each in rewriter.rewrite_many(sources, translate=True)]
        assert not {"=", "|"} & set("".join(texts))
        return sum(english in text for english, text in zip(words.values(), texts, strict=True))

    hinted = known()
    monkeypatch.setattr(rewriter.models.translator, "annotate", str)
    assert hinted >= known() + 2
