from math import exp


def sigmoid(logit: float) -> float:
    return 1 / (1 + exp(-logit if logit > -50 else 50))
