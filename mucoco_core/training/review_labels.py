"""Critic examples from the reviews: real topics in both registers, and flips that fell short."""

from collections.abc import Iterator

from scipy.special import logit

from .loop import Folders
from .public_labels import Labelled
from .reviews import RATED, YELP, load_reviews

# For each goal, a stand-in for the crowd's rating, and a formality.
REGISTERS = {"casual": (-1.6, 0.1), "formal": (1.3, 0.78)}
UNFLIPPED = {"positive": (0.14, 0.36, 0.38, 0.1, 0.02), "negative": (0.02, 0.1, 0.34, 0.36, 0.18)}


def review_examples(folders: Folders) -> Iterator[Labelled]:
    """The crowd rates a grave topic as formal, however it is put. These examples undo that."""
    for review in load_reviews(folders, RATED):
        rating, formality = REGISTERS[review.goal]
        for text in {*review.written} - {review.source}:
            yield Labelled(text, rated_formality=rating, register=logit(formality))
    # The right flips are left out: learning them makes the critic too easy to please.
    for review in load_reviews(folders, YELP):
        yield from (Labelled(text, stars=UNFLIPPED[review.goal]) for text in review.unflipped)
