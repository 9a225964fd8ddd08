"""Marks the words of a message that are an argument: one linear head on the encoder's tokens."""

import re
from collections.abc import Sequence

import numpy as np

from assistant.routing.encoder import Matrix, Reading, unit
from assistant.routing.examples import Sample

RIDGE = 0.5
SURE = 0.5
# Where no word is sure, the likeliest is taken down to this score.
LIKELY = 0.33
WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+(?:['’.+#-][^\W\u3400-\u9fff]+)*[+#]*")


def train(name: str, samples: Sequence[Sample], readings: Sequence[Reading]) -> Matrix:
    """The head for the argument `name`, from every sample of the labels that mark it."""
    labels = {s.label for s in samples if any(mark[0] == name for mark in s.marks)}
    chosen = [(s, r) for s, r in zip(samples, readings, strict=True) if s.label in labels]
    features = np.concatenate([_features(reading) for _, reading in chosen])
    targets = [
        any(mark == name and start < right and left < end for mark, start, end in sample.marks)
        for sample, reading in chosen
        for left, right in reading.offsets
    ]
    gram = features.T @ features
    gram[np.diag_indices_from(gram)] += RIDGE
    return np.linalg.solve(gram, features.T @ np.array(targets, np.float32)).astype(np.float32)


def mark(head: Matrix, text: str, reading: Reading) -> list[str]:
    """The stretches of `text` that the head takes for its argument, in order."""
    by_character = np.zeros(len(text))
    for (left, right), score in zip(reading.offsets, _features(reading) @ head, strict=True):
        by_character[left:right] = score
    words = [(word, by_character[slice(*word.span())].mean()) for word in WORD.finditer(text)]
    best = max((score for _, score in words), default=0)
    spans: list[list[int]] = []
    for word, score in words:
        if best >= LIKELY and score >= min(SURE, best * 0.8):
            if spans and text[spans[-1][1] : word.start()] in ("", " ", ". ", "·"):
                spans[-1][1] = word.end()
            else:
                spans.append([*word.span()])
    return [text[start:end] for start, end in spans]


def _features(reading: Reading) -> Matrix:
    """Each token's state, with the middle-layer state of the token before it and a constant."""
    states = unit(reading.states)
    before = np.zeros_like(states[:, : states.shape[1] // 2])
    before[1:] = states[:-1, : before.shape[1]]
    return np.hstack([states, before, np.ones((len(states), 1), np.float32)])
