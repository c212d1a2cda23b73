"""Worked answers for week 1. Each function takes the place of its namesake in the notebook."""

import itertools

import numpy as np


def bigram(words, before, word, k):
    followers = [second for first, second in itertools.pairwise(words) if first == before]
    count = followers.count(word)
    # Every word of the vocabulary gets k, so the total grows by k V.
    # 어휘의 모든 단어가 k씩 받으므로 합계는 k V만큼 늘어납니다.
    return (count + k) / (len(followers) + k * len(set(words)))


def perplexity(probabilities):
    # Logarithms are added, as the product of many probabilities would round to 0.
    # 확률을 여러 개 곱하면 0으로 반올림되므로 로그를 더합니다.
    mean_surprise = -np.log(probabilities).mean()
    return np.exp(mean_surprise)


def with_temperature(probabilities, temperature):
    # The same as softmax(logits / T). softmax(logits / T)와 같습니다.
    reshaped = probabilities ** (1 / temperature)
    return reshaped / reshaped.sum()


def sigmoid(z):
    return (1 + np.tanh(z / 2)) / 2


def lstm_step(x, h, c, W, U, b):
    z_i, z_f, z_g, z_o = np.split(x @ W + b + h @ U, 4)
    input_gate = sigmoid(z_i)
    forget_gate = sigmoid(z_f + 1)
    candidate = np.tanh(z_g)
    output_gate = sigmoid(z_o)
    # The old memory meets no weight matrix here, which is why it can last.
    # 옛 기억은 여기서 가중치 행렬을 거치지 않기 때문에 오래갈 수 있습니다.
    cell_state = forget_gate * c + input_gate * candidate
    hidden_state = output_gate * np.tanh(cell_state)
    return {
        "input_gate": input_gate,
        "forget_gate": forget_gate,
        "candidate": candidate,
        "output_gate": output_gate,
        "cell_state": cell_state,
        "hidden_state": hidden_state,
    }


def choose_epochs():
    # It learns the order of the words first, and the link from animal to food later.
    # 단어의 순서를 먼저 배우고, 동물과 먹이의 관계는 나중에 배웁니다.
    return 12


def overfitting(measure, model, read, unread):
    # Far above 1, it has learnt its lines by heart. 1보다 훨씬 크면 읽은 줄을 외운 것입니다.
    return measure(model, unread) / measure(model, read)
