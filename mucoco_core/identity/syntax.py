"""spaCy's tagger and parser, loaded only when a constraint needs them."""

import warnings
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any

MODEL = "en_core_web_sm"


@cache
def load_parser() -> Any:
    """The installed model, or else the hub's copy."""
    import spacy
    from huggingface_hub import snapshot_download

    try:
        source = MODEL if find_spec(MODEL) else snapshot_download(f"spacy/{MODEL}")
    except Exception as error:
        raise OSError(
            f"This needs spaCy's {MODEL}, which could not be downloaded from huggingface.co. "
            f"Install it with `python -m spacy download {MODEL}`, or from conda-forge as "
            f"spacy-model-{MODEL}."
        ) from error
    with warnings.catch_warnings(action="ignore"):  # the hub's copy is from an older spaCy
        return spacy.load(source, exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])


def _height(token: Any) -> int:
    return 1 + max(map(_height, token.children), default=0)


def count_syntax(texts: list[str]) -> Iterator[dict[str, int]]:
    for parsed in load_parser().pipe(texts, batch_size=256):
        tags = [token.tag_ for token in parsed]
        yield {
            "pronoun": sum(tag.startswith("PRP") for tag in tags),
            "adjectives": sum(tag.startswith("JJ") for tag in tags),
            "proper_nouns": sum(tag.startswith("NNP") for tag in tags),
            "height": max((_height(sentence.root) for sentence in parsed.sents), default=0),
        }
