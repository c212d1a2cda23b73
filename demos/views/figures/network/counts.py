"""An n-gram model: the counts after each length of context, and what each leaves to the next."""

from itertools import islice

from core.models.spec import NGramSpec
from core.tasks.inside.counts import Counts, counts
from core.tasks.inside.stepping import Step
from core.tasks.results import Token
from core.text.vocabulary import WordVocabulary
from demos.locales import Locale
from demos.views.figure import Figure, Panel, bold, sentence
from demos.views.figures.network.lens import Term, Working, lens, lens_height
from demos.views.figures.network.walk import Line, Place, Walk, columns, window
from demos.views.figures.subject import Subject
from demos.views.render import percent, render

CARDS_TOP, CARD_HEADING, ROW = 62, 58, 30
MOST_CARDS, BETWEEN_CARDS, PHONE_FOLLOWERS = 3, 76, 2


def counted(subject: Subject, spec: NGramSpec, panel: Panel, _: Locale) -> Figure:
    line = Line.of_target(subject.run, [*map(str, range(spec.order, 0, -1)), "sum"])
    walk = Walk([line], Place(line, len(line.words) - 1, line.stages[0]), panel)
    run = subject.run.after(walk.here.column)
    orders = counts(run)
    [best] = run.spelling.likeliest(Step.first(run).probabilities, 1)

    # After <start> alone there is no context of two words yet.
    asked = spec.order if walk.here.stage == "sum" else int(walk.here.stage)
    current = next(order for order in orders if len(order.context) < asked)
    if walk.here.stage == "sum":
        working = _sum(orders, best, _)
    else:
        working = _order(current, best.token, spec, _)

    cards = min(MOST_CARDS, spec.order)
    orders = [orders[n] for n in window([1] * len(orders), orders.index(current), cards)]
    if panel.is_narrow:
        followers, width, height = PHONE_FOLLOWERS, panel.width - 4.0, 36 + PHONE_FOLLOWERS * ROW
        corners = [(2.0, CARDS_TOP + n * (height + 28)) for n in range(cards)]
        top = corners[-1][1] + height + 10
    else:
        top = panel.height - lens_height(panel)
        height = top - CARDS_TOP - 12
        followers = (height - CARD_HEADING - 4) // ROW
        width = (panel.width - 4 - BETWEEN_CARDS * (cards - 1)) / cards
        corners = [(2 + n * (width + BETWEEN_CARDS), CARDS_TOP) for n in range(cards)]
    shown = [_commonest(order, best.token, followers, run.model.vocabulary) for order in orders]
    size = 18 if panel.is_narrow else 26
    drawing = render(
        "figures/network/counts",
        _,
        times=_times,
        cards=list(zip(orders, shown, corners[-len(orders) :], strict=True)),
        columns=columns(line.words, walk.here.column, 0, panel.width, size, 1.5 * size),
        current=None if walk.here.stage == "sum" else current,
        context=len(current.context),
        best=best.token,
        width=width,
        height=height,
        row=ROW,
        size=size,
        walk=walk,
        panel=panel,
    )
    rows = [
        (" ".join(order.context), order.total, word, count, order.contributions[word])
        for order, words in zip(orders, shown, strict=True)
        for word, count in words.items()
    ]
    python = (
        f"for order in model.counts(result, words={walk.here.column}):\n"
        "    print(order.context, order.total, order.weight, order.backoff)\n"
        f"    for word in order.counts.keys() & {sorted({row[2] for row in rows})}:\n"
        "        print('   ', word, order.counts[word], order.contributions[word])\n"
    )
    return Figure(
        drawing + lens(working, walk, top, panel, _),
        working.caption,
        [("context", "total", "next", "count", "contribution"), *rows],
        subject.python + python,
        working.equation,
        walk.step,
        len(walk.places),
        top + lens_height(panel),
    )


def _commonest(order: Counts, best: str, room: int, vocabulary: WordVocabulary) -> dict[str, int]:
    """Words, not markers. The one that is being worked out is among them, if it followed at all."""
    words = list(islice(filter(vocabulary.knows, order.counts), room))
    if best in order.counts and best not in words:
        words[-1] = best
    return {word: order.counts[word] for word in words}


def _order(order: Counts, word: str, spec: NGramSpec, _: Locale) -> Working:
    if not order.total:
        words = _("It keeps no counts for {context}, so it backs off to a shorter context.")
    elif word not in order.counts:
        words = _(
            "{context} came {times}, with no count for {word}. It passes "
            "{rest} on to a shorter context."
        )
    elif order.context:
        words = _(
            "{context} came {times}, and {word} followed it {followed}. "
            "It passes {rest} on to a shorter context."
        )
    else:
        words = _(
            "With no context at all, {word} is {count:,} of the {total:,} tokens that it counted."
        )
    caption = sentence(
        words,
        times=_times(order.total, _),
        followed=_times(order.counts.get(word, 0), _),
        context=bold(" ".join(order.context)),
        word=bold(word),
        total=order.total,
        count=order.counts.get(word, 0),
        rest=f"{order.backoff:.0%}",
    )
    share = order.contributions.get(word, 0)
    terms = [
        Term("", word, kind="probability", number=f"{share:.4f}", share=share, is_word=True),
        Term("=", "λ", number=f"{order.weight:.2f}", gloss=_("weight")),
        Term(
            "×",
            "(n − d)",
            number=f"{max(0, order.kn_counts.get(word, 0) - spec.discount):,.7g}",
            gloss=f"{order.kn_counts.get(word, 0):,} − {spec.discount:g}",
        ),
        Term("/", "N", number=f"{order.kn_total:,}", gloss=_("total")),
    ]
    is_plain = order.kn_counts == order.counts
    note = _("n: times seen") if is_plain else _("n: distinct words before")
    return Working(caption, terms if order.total else [terms[0]], note=note, is_arithmetic=True)


def _sum(orders: list[Counts], best: Token, _: Locale) -> Working:
    def term(operator: str, symbol: str, share: float) -> Term:
        return Term(operator, symbol, None, "probability", f"{share:.4f}", share, not operator)

    terms = [term("", best.token, best.probability)]
    for order in orders:
        share = order.contributions.get(best.token, 0)
        terms.append(term("+" if terms[1:] else "=", f"p_{len(order.context) + 1}", share))
    words = _("The orders add up, with a little that all words share: {word} gets {share}.")
    caption = sentence(words, word=bold(best.token), share=percent(best.probability))
    return Working(caption, terms, note=_("the likeliest next"), is_arithmetic=True)


def _times(count: int, _: Locale) -> str:
    return _("once") if count == 1 else _("{total:,} times", total=count)
