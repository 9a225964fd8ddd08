"""Scores every label for a message: kernel ridge regression on its meaning and its wording."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from assistant.routing.encoder import Matrix, Reading, unit
from assistant.routing.examples import Sample

RIDGE = 0.1
SHARPNESS = 1.5
WORDING_WEIGHT = 0.5
WORDING_BUCKETS = 1024
# A label with fewer samples than this is weighted up, so that a user's tool can compete.
FULL_WEIGHT_SAMPLES = 20


def train(samples: Sequence[Sample], readings: Sequence[Reading]) -> dict[str, Matrix]:
    counts = Counter(sample.label for sample in samples)
    labels = sorted(counts)
    meanings = np.array([_meaning(reading) for reading in readings])
    model = {"labels": np.array(labels), "centre": meanings.mean(0)}
    model["meanings"], model["wordings"] = _features(model, readings)
    targets = np.array([[sample.label == label for label in labels] for sample in samples])
    boost = [max(1, FULL_WEIGHT_SAMPLES / counts[sample.label]) ** 0.25 for sample in samples]
    kernel = _kernel(model, model["meanings"], model["wordings"])
    kernel[np.diag_indices_from(kernel)] += RIDGE
    model["weights"] = np.linalg.solve(kernel, (targets.T * boost).T.astype(np.float32))
    return model


def score(model: Mapping[str, Matrix], readings: Sequence[Reading]) -> list[dict[str, float]]:
    """Near 1 for a clear match and near 0 for none."""
    scores = _kernel(model, *_features(model, readings)) @ model["weights"]
    return [dict(zip(model["labels"].tolist(), row, strict=True)) for row in scores.tolist()]


def _meaning(reading: Reading) -> Matrix:
    return np.concatenate([reading.meaning, unit(reading.states.sum(0))])


def _wording(reading: Reading) -> Matrix:
    """Its tokens and pairs of tokens, hashed. The opening ones say most about the request."""
    vector = np.zeros(WORDING_BUCKETS, np.float32)
    pieces = [0, *reading.pieces, 0]
    for place, piece in enumerate(reading.pieces):
        for feature in ((piece,), (pieces[place], piece)):
            bucket, sign = divmod(hash(feature) % (2 * WORDING_BUCKETS), 2)
            vector[bucket] += (2 * sign - 1) * (1.5 if place < 3 else 1)
    return vector


def _features(model: Mapping[str, Matrix], readings: Sequence[Reading]) -> tuple[Matrix, Matrix]:
    meanings = np.array([_meaning(reading) for reading in readings]) - model["centre"]
    return unit(meanings), unit(np.array([_wording(reading) for reading in readings]))


def _kernel(model: Mapping[str, Matrix], meanings: Matrix, wordings: Matrix) -> Matrix:
    kernel: Matrix = np.exp(SHARPNESS * (meanings @ model["meanings"].T - 1))
    kernel += WORDING_WEIGHT * (wordings @ model["wordings"].T)
    return kernel
