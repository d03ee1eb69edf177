"""The checks of worksheet 14."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize

from .kinds import Case, Function, Sheet, Value

BAGS = CountVectorizer().fit_transform(
    [
        "move savings to checking",
        "move checking to savings",
        "how to move to checking from savings",
        "transfer my deposit",
    ]
)

COUNTS = [[1, 6, 0], [1, 0, 2], [2, 0, 1], [1, 0, 0]]

CORNERS = [[2, 4], [8, 4], [2, 6], [8, 6]]
PICTURE = PCA(1).fit(CORNERS)
LOWER, UPPER = PICTURE.transform(CORNERS).reshape(2, 2).mean(axis=1)


def weighed(counts: object, **options: object) -> object:
    return TfidfTransformer(**options).fit_transform(counts).toarray()


def draw_counts(rng: np.random.Generator) -> Case:
    counts = rng.integers(1, 6, (5, 4)) * (rng.random((5, 4)) < 0.6)
    return Case({"counts": counts.astype(float)}, weighed(counts))


def draw_batch(rng: np.random.Generator) -> Case:
    """Choose the means, scatter each text's real tokens around its mean, and pad with noise."""
    means, tokens = rng.normal(0, 3, (3, 4)), rng.normal(0, 3, (3, 5, 4))
    sizes = rng.permutation(5)[:3] + 1
    for text, size, mean in zip(tokens, sizes, means, strict=True):
        text[:size] += mean - text[:size].mean(axis=0)
    mask = (np.arange(5) < sizes[:, None]).astype(int)
    return Case({"tokens": tokens, "mask": mask}, normalize(means))


def draw_labels(rng: np.random.Generator) -> Case:
    """Give each cluster a majority of one topic, and fewer strays from the others."""
    labels, topics, strays = [], [], rng.integers(0, 4, 5)
    for j, count in enumerate(strays):
        main, *others = rng.permutation(3)
        members = [main] * (count + rng.integers(1, 4)) + list(rng.choice(others, count))
        labels += [j] * len(members)
        topics += members
    order = rng.permutation(len(labels))
    inputs = {"labels": np.array(labels)[order], "topics": np.array(topics)[order]}
    return Case(inputs, 1 - strays.sum() / len(labels))


CHECKS: Sheet = {
    "14.1": {
        "cosines": Value(
            cosine_similarity(BAGS)[0, 1:],
            {
                "those are the dot products. Divide each by both lengths.": [4, 5, 0],
                "those are cosine distances, which are 1 minus the cosines.": [0, 1 / 6, 1],
                'the word "to" counts twice in the second text.': [1, 2 / 6**0.5, 0],
                "a count of 2 adds 4 to the squared length.": [1, 2.5 / 7**0.5, 0],
            },
        )
    },
    "14.2": {
        "tf_idf": Function(
            [
                Case(
                    {"counts": COUNTS},
                    weighed(COUNTS),
                    {
                        "the rows do not have length 1.": weighed(COUNTS, norm=None),
                        "the words are not weighed.": weighed(COUNTS, use_idf=False),
                        "the 1s inside the logarithm are missing.": weighed(
                            COUNTS, smooth_idf=False
                        ),
                        "it counts a word's uses, and not the texts that use it.": [
                            [0.2012, 0.9796, 0],
                            [0.317, 0, 0.9484],
                            [0.8008, 0, 0.5989],
                            [1, 0, 0],
                        ],
                    },
                ),
                Case(
                    {"counts": [[3, 4], [0, 0]]},
                    [[0.6, 0.8], [0, 0]],
                    {"it divides a row of zeros by its length.": [[0.6, 0.8], [np.nan, np.nan]]},
                ),
            ],
            draw_counts,
        )
    },
    "14.3": {
        "pool": Function(
            [
                Case(
                    {"tokens": [[[4, 1], [2, 7], [2, -2]]], "mask": np.array([[1, 1, 0]])},
                    [[0.6, 0.8]],
                    {
                        "the padding still counts.": [[0.8, 0.6]],
                        "the mean is right, but it is not scaled to length 1.": [[3, 4]],
                    },
                )
            ],
            draw_batch,
        )
    },
    "14.4": {
        "purity": Function(
            [
                Case(
                    {
                        "labels": np.array([0, 0, 0, 0, 1, 2]),
                        "topics": np.array([1, 1, 1, 0, 1, 1]),
                    },
                    5 / 6,
                    {
                        "it gives a small cluster as much say as a large one.": 11 / 12,
                        "it finds each topic's commonest cluster, and not the reverse.": 4 / 6,
                        "it takes the number of a cluster for that of a topic.": 2 / 6,
                    },
                ),
                Case({"labels": np.array([0, 0, 0, 1]), "topics": np.array([3, 0, 3, 2])}, 0.75),
            ],
            draw_labels,
        )
    },
    "14.5": {
        "share": Value(
            PICTURE.explained_variance_ratio_[0],
            {"the spread adds up squared distances.": 0.75},
        ),
        "gap": Value(
            abs(UPPER - LOWER),
            {
                "that is the gap in the data, and not in the picture.": 2,
                "that is the gap between the left pair and the right pair.": 6,
            },
        ),
    },
}
