"""Seeded random-weight models of the real shapes, for machines that cannot download."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
import transformers
from tokenizers.implementations import BertWordPieceTokenizer, ByteLevelBPETokenizer
from tokenizers.processors import BertProcessing, RobertaProcessing

from ..pretrained import BASES_FOLDER, CRITIC_BASE, MEANING_BASE, PARAPHRASER_BASE, USIM_BASE

MINILM = {"hidden_size": 384, "intermediate_size": 1536}
BART = {"d_model": 768, "encoder_layers": 6, "decoder_layers": 6} | {
    f"{side}_{name}": size
    for side in ("encoder", "decoder")
    for name, size in (("attention_heads", 12), ("ffn_dim", 3072))
}
ENTAILMENT = {"num_hidden_layers": 6, "max_position_embeddings": 514, "type_vocab_size": 1} | {
    "id2label": {0: "contradiction", 1: "entailment", 2: "neutral"},
    "label2id": {"contradiction": 0, "entailment": 1, "neutral": 2},
}
SHAPES: dict[str, tuple[str, dict[str, Any]]] = {
    PARAPHRASER_BASE: ("BartModel", BART),
    CRITIC_BASE: ("BertModel", MINILM | {"num_hidden_layers": 12}),
    USIM_BASE: ("BertModel", MINILM | {"num_hidden_layers": 6}),
    MEANING_BASE: ("RobertaForSequenceClassification", ENTAILMENT),
}


def _tokenizer(word_pieces: bool, texts: list[str]) -> Any:
    if word_pieces:
        tokenizer: Any = BertWordPieceTokenizer()
        tokenizer.train_from_iterator(texts, min_frequency=1, show_progress=False)
        tokenizer.post_processor = BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    else:
        tokenizer, specials = ByteLevelBPETokenizer(), ["<s>", "<pad>", "</s>", "<unk>"]
        tokenizer.train_from_iterator(
            texts, min_frequency=1, show_progress=False, special_tokens=specials
        )
        tokenizer.post_processor = RobertaProcessing(("</s>", 2), ("<s>", 0))
    return tokenizer


@contextmanager
def standing_in(folder: Path, texts: list[str]) -> Iterator[None]:
    """Inside, the base models load from stand-ins, with tokenizers learnt from `texts`."""
    for name, (kind, shape) in SHAPES.items():
        torch.manual_seed(0)
        model = getattr(transformers, kind)
        model(model.config_class(**shape)).save_pretrained(folder / name)
        _tokenizer(kind == "BertModel", texts).save(str(folder / name / "tokenizer.json"))
    with patch.dict(os.environ, {BASES_FOLDER: str(folder)}):
        yield
