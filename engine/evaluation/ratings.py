"""How close predicted ratings come to hidden ones."""

import numpy as np

from engine.data.dataset import Scale
from engine.errors import InputError
from engine.evaluation.splits import HeldOut
from engine.predictors.model import Model, Scores


def accuracy(model: Model, test: HeldOut) -> dict[str, float]:
    """Measure how closely a model predicts every hidden rating.

    Parameters
    ----------
    model : Model
        Fitted on the split's training side.
    test : HeldOut

    Returns
    -------
    dict
        rmse and mae count every rating, fallbacks too, and coverage is the share that needed no
        fallback. precision, recall and f1 are those of the guess "they will like it".

    Raises
    ------
    InputError
        If the model only ranks.

    Examples
    --------
    >>> import engine
    >>> train, test = engine.evaluation.holdout(engine.load("films"))
    >>> accuracy(engine.fit(train, "stars"), test)["rmse"] < 1
    True
    """
    return rating_metrics(predict_hidden(model, test), test.ratings, model.data.scale)


def predict_hidden(model: Model, test: HeldOut) -> Scores:
    """The model's prediction of each hidden rating."""
    check_predicts_ratings(model)
    return model.score_pairs(test.user_positions, test.item_positions)


def check_predicts_ratings(model: Model) -> None:
    """Refuse a model whose scores are not ratings."""
    if not model.predicts_ratings:
        raise InputError("This predictor ranks items and predicts no ratings. Try stars.")


def rating_metrics(predicted: Scores, truth: np.ndarray, scale: Scale) -> dict[str, float]:
    """`accuracy`, from bare predictions.

    Precision and recall are those of the yes-or-no guess "they will like it". A rating is a like
    in the top quarter of the scale, and a prediction in the top three eighths: on 1–5, that is
    from 4, and from 3.5, which rounds to it.
    """
    errors = predicted.values - truth
    liked = truth >= scale.liked - 1e-5
    guessed = predicted.values >= scale.liked - scale.span / 8
    right = (liked & guessed).sum()
    return {
        "rmse": _ratio(errors @ errors, len(errors)) ** 0.5,
        "mae": _ratio(np.abs(errors).sum(), len(errors)),
        "precision": _ratio(right, guessed.sum()),
        "recall": _ratio(right, liked.sum()),
        "f1": _ratio(2 * right, guessed.sum() + liked.sum()),
        "coverage": _ratio((~predicted.fallback).sum(), len(errors)),
    }


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else np.nan
