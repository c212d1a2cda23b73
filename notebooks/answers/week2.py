"""Worked answers for week 2. Each function takes the place of its namesake in the notebook."""

import numpy as np


def softmax(scores):
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def attend(states, memory, W, b):
    queries = states @ W + b
    attention = softmax(queries @ memory.T)  # [T, n] @ [n, S]
    context = attention @ memory  # [T, S] @ [S, n]
    return attention, context


def greedy(model, text, most_words=20):
    step, words = model.start(text), []
    while len(words) < most_words:
        word = step.top(1)[0].token
        if word == "<end>":
            break
        words.append(word)
        step = model.step(step, word)
    return words


def beam_search(model, text, width, most_words=20):
    beam, finished = [(0.0, [], model.start(text))], []
    for _ in range(most_words):
        longer = [
            (so_far + np.log(option.probability), [*words, option.token], step)
            for so_far, words, step in beam
            for option in step.top(width)
        ]
        longer.sort(key=lambda candidate: candidate[0], reverse=True)
        beam = []
        # Only those that are kept cost a step of the network.
        # 살아남은 후보에만 신경망 계산이 듭니다.
        for so_far, words, step in longer[:width]:
            if words[-1] == "<end>":
                finished.append((so_far, words[:-1]))
            else:
                beam.append((so_far, words, model.step(step, words[-1])))
    return max(finished or [candidate[:2] for candidate in beam])


def pagerank(weights, damping=0.85, rounds=100):
    shares = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
    scores = np.ones(len(shares))
    for _ in range(rounds):
        # A row of shares is what one sentence sends, and a column is what one receives.
        # shares의 행은 한 문장이 보내는 몫이고, 열은 한 문장이 받는 몫입니다.
        received = scores @ shares
        scores = (1 - damping) + damping * received
    return scores


def novelty(summary_pairs, text_pairs):
    new_pairs = summary_pairs - text_pairs
    return len(new_pairs) / max(len(summary_pairs), 1)
