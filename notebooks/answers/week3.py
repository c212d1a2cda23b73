"""Worked answers for week 3. Each function takes the place of its namesake in the notebook."""

import numpy as np


def positions(length, width):
    frequencies = 10_000 ** -(np.arange(0, width, 2) / width)
    angles = np.outer(np.arange(length), frequencies)
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=1)


def causal_mask(length):
    looking, looked_at = np.indices((length, length))
    return looked_at <= looking


def head(queries, keys, values):
    scores = queries @ keys.T / np.sqrt(keys.shape[1])
    # A score of 0 would still get a share, as exp(0) is 1.
    # exp(0)은 1이므로 점수를 0으로 바꾸면 여전히 몫을 받습니다.
    scores = np.where(causal_mask(len(scores)), scores, -np.inf)
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    attention = powers / powers.sum(axis=-1, keepdims=True)
    return attention, attention @ values


def removal_effects(log_probability, words):
    effects = []
    for place in range(len(words)):
        without = words[:place] + words[place + 1 :]
        effects.append(log_probability(words) - log_probability(without))
    return effects


def block_parameters(width, inner):
    # The number of heads is not in it: they divide the width among them.
    # 헤드 수는 식에 없습니다. 헤드들이 폭을 나누어 쓰기 때문입니다.
    attention = 4 * (width * width + width)
    feed_forward = (width * inner + inner) + (inner * width + width)
    layer_norms = 2 * 2 * width
    return attention + feed_forward + layer_norms


def recalled(model, facts):
    return sum(model.next(prompt).output == word for prompt, word in facts.items())
