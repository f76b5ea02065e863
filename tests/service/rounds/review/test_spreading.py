from dataclasses import replace

import numpy as np
import pytest

from reviewrank.values.costs import Costs
from reviewrank.values.documents import Strings
from reviewrank.values.review import (
    LOG,
    PENDING,
    PRIVILEGED_TEXT,
    PRODUCE,
    WITHHOLD,
    Budget,
    ReviewJob,
    Rules,
)
from reviewrank.values.review_round import PrivilegeScreen, ReviewBrief
from reviewrank_service.rounds.review.relations.shingles import Sketches
from tests.service.rounds.review.mail import (
    DISCLAIMER,
    HARMLESS,
    in_process,
    judgments,
    prose,
    reply,
    request_for,
)

LOGGED = {0: (1, 1)}


def held_back(texts, answers=LOGGED, **parts):
    plan = in_process(request_for(texts, answers, **parts)).plan
    return np.flatnonzero(plan.reasons == PRIVILEGED_TEXT).tolist()


def edited(random, text, share):
    words = text.split()
    for place in random.choice(len(words), max(1, int(share * len(words))), replace=False):
        words[place] = "changed"
    return " ".join(words)


def repeating(random, text):
    """A text that quotes, contains or nearly repeats `text`."""
    words, (before, after) = text.split(), (prose(random, n) for n in random.integers(1, 400, 2))
    start = random.integers(max(1, len(words) - 30))
    return (
        reply(random, text),
        reply(random, reply(random, text)),
        f"{before}\n\n{text}\n\n{after}",
        f'{before} "{" ".join(words[start : start + 30])}" {after}',
        edited(random, text, 0.05),
    )[random.integers(5)]


def random_matter(random):
    """Texts, recipients, the original that each text repeats or -1, and the hits of the screen."""
    originals = int(random.integers(8, 20))
    texts = [
        prose(random, random.integers(15, 200), random.random() < 0.7) for _ in range(originals)
    ]
    repeats = np.append(np.full(originals, -1), random.integers(originals, size=12))
    texts += [repeating(random, texts[row]) for row in repeats[originals:]]
    screened = random.random(len(texts)) < 0.15
    recipients = ["sam@corp.example"] * len(texts)
    for row in np.flatnonzero(screened):
        name = random.choice(['"Roe, Jane" <jr@corp.example>', "al@law.example", "JANE Q. ROE"])
        if random.random() < 0.5:
            recipients[row] += f"; {name}"
        else:
            texts[row] += f"\n\n> From: {name}\n> Noted."
    footer = f"\n\n{DISCLAIMER}" * (random.random() < 0.5)
    return [text + footer for text in texts], recipients, repeats, screened


@pytest.mark.parametrize("seed", range(300))
def test_no_screened_or_quoting_document_is_ever_produced_unread(seed):
    random = np.random.default_rng(seed)
    texts, recipients, repeats, screened = random_matter(random)
    # The model is blind to the privilege of most documents.
    posteriors = np.where(
        random.random((len(texts), 2)) < 0.6, HARMLESS, random.random((len(texts), 2))
    )
    truth = random.random(posteriors.shape) < np.maximum(posteriors, 0.2)
    job = ReviewJob(
        Costs.preset(random.choice(["cs1", "cs2", "cs3"])),
        method=random.choice(["look_ahead", "minecore"]),
        families=random.integers(-1, 40, len(texts)) if seed % 2 else None,
        budget=Budget(reviews=int(random.integers(25)) if seed % 3 == 0 else None),
        rules=Rules(minimum_recall=0.95 if seed % 5 == 0 else None),
    )
    brief = ReviewBrief(screen=PrivilegeScreen(("Jane Roe", "@law.example")))
    request = request_for(texts, {}, posteriors, {"recipients": recipients}, job=job, brief=brief)
    answers = np.full(truth.shape, -1)
    while True:
        plan = in_process(replace(request, judgments=judgments(dict(enumerate(answers))))).plan
        read = answers[:, 1] >= 0
        read[plan.copies.rows] |= read[plan.copies.sources]
        quoting = (repeats >= 0) & (plan.decisions[repeats] == LOG)
        assert not ((plan.decisions == PRODUCE) & ~read & (screened | quoting)).any()
        if not len(plan.batch):
            break
        column = int(plan.batch_question == "privileged")
        answers[plan.batch, column] = truth[plan.batch, column]


@pytest.mark.parametrize("words", [14, 40, 300])
@pytest.mark.parametrize("documents", [12, 300])
def test_signatures_headers_and_disclaimers_in_any_language_spread_nothing(words, documents):
    random = np.random.default_rng(words)
    header = (
        "From: Sam Poe\nTo: Al Moe; Bo Doe; Cy Loe; Di Zoe; Ed Hoe\nSubject: The weekly news\n\n"
    )
    footer = (
        f"\n\nSam Poe, Vice President, Example Corporation, 1 Main Street\n\n{prose(random, 50)}"
    )
    texts = [header + prose(random, words) + footer for _ in range(documents)]
    assert held_back([*texts, reply(random, texts[0]), reply(random, texts[1])]) == [documents]


def test_an_english_disclaimer_spreads_nothing_however_rare():
    random = np.random.default_rng(0)
    texts = [f"{prose(random, 20, sentences=False)}\n{DISCLAIMER}" for _ in range(3)]
    assert held_back([*texts, reply(random, texts[0].splitlines()[0])]) == [3]


def test_advice_is_not_taken_for_boilerplate_however_often_it_is_repeated():
    random = np.random.default_rng(0)
    advice = prose(random, 120)
    forwarded = [reply(random, advice[: len(advice) // 2]) for _ in range(150)]
    pasted = [f"{prose(random, 80)}\n\n{advice}" for _ in range(30)]
    merged = [f"Dear {prose(random, 2)}\n{advice}" for _ in range(150)]
    for texts in ([advice, *forwarded], [advice, *pasted], merged):
        assert held_back([*texts, prose(random, 50)]) == list(range(1, len(texts)))


def test_a_short_message_and_one_without_spaces_are_found_in_long_ones():
    random = np.random.default_rng(0)
    for advice in (
        "Settle now, and admit nothing in writing.",
        "弁護士の意見では直ちに和解すべきです",
    ):
        assert held_back([advice, f"{prose(random, 900)}\n> {advice}\n{prose(random, 900)}"]) == [1]


def test_it_spreads_from_an_example_and_from_what_the_model_logs_but_can_be_turned_off():
    random = np.random.default_rng(0)
    advice = prose(random, 60)
    texts = [advice, reply(random, advice)]
    assert held_back(texts[1:], {1: (1, 1)}, examples=[advice]) == [0]
    assert held_back(texts, {}, posteriors=[(0.999, 0.999), HARMLESS]) == [1]
    assert not held_back(texts, {0: (1, 0)})
    assert not held_back(texts, brief=ReviewBrief(spread_privilege=False))


def test_a_sketch_does_not_depend_on_how_the_texts_were_cut_up():
    random = np.random.default_rng(0)
    texts = ["", "\n", ">", "é: ü", *random_matter(random)[0]]
    whole = Sketches.of(Strings.of(texts))
    parts = Sketches.joined([Sketches.of(Strings.of([text])) for text in texts])
    np.testing.assert_equal(vars(parts), vars(whole))


def test_copies_share_privilege_only_if_their_parties_agree(client):
    recipients = ["a@x.example, b@x.example", '"B" <B@x.example>; a@x.example', "c@law.example"]
    texts, posteriors = ["Please see attached."] * 3, [(0.6, 0.3)] * 3

    def plan(answers, posteriors=posteriors):
        return client.review_round(
            request_for(texts, answers, posteriors, {"recipients": recipients})
        ).plan

    assert plan({}).queue.tolist() == [0]
    assert sorted(plan({0: (1, -1)}).queue) == [0, 2]
    answered = plan({0: (1, 0)})
    assert answered.decisions.tolist() == [PRODUCE, PRODUCE, PENDING]
    assert (answered.copies.rows.tolist(), answered.copies.sources.tolist()) == ([1, 2], [0, 0])
    assert plan({0: (1, 1)}, [HARMLESS] * 3).decisions.tolist() == [LOG, LOG, PENDING]


@pytest.mark.parametrize(
    "text",
    [
        "No text available",
        "[Image]",
        " Unable to extract text.\n",
        "<<NO EXTRACTED TEXT>>",
        "Text extraction failed for report.pdf",
        "This file is password protected",
        "Document produced in native format",
        "N/A",
        "---",
    ],
)
def test_a_placeholder_is_no_text_and_has_no_copies(text):
    real = "No, the merger file is with Sam"
    request = request_for([text, text, real, real], {0: (0, -1), 2: (0, -1)}, [(0.01, 0.0)] * 4)
    assert in_process(request).plan.decisions.tolist() == [WITHHOLD, PENDING, WITHHOLD, WITHHOLD]


def test_an_example_lends_its_answers_but_for_not_privileged():
    texts = ["the first text", "the second text", "the third text"]
    answers = {3: (0, 0), 4: (1, 1), 5: (1, 0)}
    plan = in_process(request_for(texts, answers, [(0.5, 0.3)] * 3, examples=texts)).plan
    assert plan.decisions.tolist() == [WITHHOLD, LOG, PENDING]
    assert (plan.copies.sources.tolist(), plan.totals.spent) == ([3, 4, 5], 0)
