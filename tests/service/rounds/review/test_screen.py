import numpy as np
import pytest

from reviewrank.values.documents import Strings
from reviewrank.values.review import PENDING, PRIVILEGE_SCREEN, PRODUCE, WITHHOLD, Budget, ReviewJob
from reviewrank.values.review_round import PrivilegeScreen, ReviewBrief
from reviewrank_service.errors import InvalidInput
from reviewrank_service.rounds.review.screen import Screen
from tests.service.rounds.review.mail import HARMLESS, request_for

JANE = (
    "From: Jane Roe",
    "To: ROE, JANE; Poe, Sam",
    'Cc: "Roe, Jane Q." <x@y.example>',
    "> To: Sam Poe, Jane\n> Roe",
    "Jane Q. Roe/HOU/Corp@Corp",
    "Jane Quinn Roe said so",
    "jane.roe@firm.example",
    "<jane_roe@firm.example>",
    "jroe@firm.example",
    "/O=CORP/CN=JROE",
    "J. Roe",
    "Roe, J.",
    "Ms. Roe's advice",
    "Jane\u00a0Roe\u2019s advice",
)
NOT_JANE = (
    "Jane Poe",
    "Sam Roe",
    "Jane Roebuck",
    "Maryjane Monroe",
    "salmon roe",
    "Roe, Janet",
    "",
)


def hits(texts, attorneys=(), terms=()):
    return Screen(PrivilegeScreen(attorneys, terms)).search(Strings.of(texts)).tolist()


@pytest.mark.parametrize(
    "entry", ["Jane Roe", "Roe, Jane", " JANE Q. ROE, Esq.", "Jane Roe (in-house) <j@x.example>"]
)
def test_a_name_is_found_as_mail_writes_it(entry):
    assert hits(JANE, (entry,)) == [True] * len(JANE)
    assert hits(NOT_JANE, (entry,)) == [False] * len(NOT_JANE)


@pytest.mark.parametrize(
    ("entry", "found", "passed"),
    [
        ("@law.example", ["a@law.example", "<B@Mail.Law.Example>"], ["a@outlaw.example", "law"]),
        ("law.example", ["a@law.example"], ["a@law.examples"]),
        ("ann@law.example", ["'Ann@law.example'", "ann+x@law.example"], ["joann@law.example"]),
        ("José Núñez", ["NUNEZ, Jose", "José Núñez"], ["Jose Nunn"]),
        ("Sean O'Neil", ["O\u2019Neil, Sean", "sean.oneil@x.example"], ["Sean Neil"]),
        ("van der Berg, Anne-Marie", ["Anne Marie van der Berg", "Berg, Anne-Marie"], ["Berg"]),
        ("Иван Петров", ["От: ПЕТРОВ, Иван"], ["Иван Сидоров"]),
        ("山田太郎", ["差出人:山田太郎様"], ["山田花子"]),
    ],
)
def test_addresses_domains_and_other_names(entry, found, passed):
    assert hits(found + passed, (entry,)) == [True] * len(found) + [False] * len(passed)


def test_terms_are_whole_words_unless_they_end_in_a_star():
    texts = ["Attorney-Client", "attorney\n> client", "PRIVILEGED", "counselling", "a.c (b"]
    found = hits(texts, terms=("attorney client", "privileg*", "counsel", "a+c ("))
    assert found == [True, True, True, False, True]


def test_an_entry_that_could_match_nothing_is_refused():
    with pytest.raises(InvalidInput, match=r"brief\.screen\.attorneys: entry 2 needs a word"):
        Screen(PrivilegeScreen(("Jane Roe", " ", "@")))


def test_a_hit_is_not_produced_unread_and_the_rule_is_priced(client):
    texts = ["first", "second\n> From: Roe, Jane\n> Hello", "third", "Jane Roe's lunch"]
    fields = {"recipients": ["sam@corp.example; al@law.example", "", "sam@corp.example", ""]}
    brief = ReviewBrief(screen=PrivilegeScreen(("Jane Roe", "@law.example")))

    def plan(answers=None, **parts):
        posteriors = [HARMLESS] * 3 + [(0.001, 0.001)]
        request = request_for(texts, answers, posteriors, fields, brief=brief, **parts)
        return client.review_round(request).plan

    first = plan()
    assert first.decisions.tolist() == [PENDING, PENDING, PRODUCE, WITHHOLD]
    assert (first.reasons[:2] == PRIVILEGE_SCREEN).all()
    (cost,) = first.rule_costs
    assert (cost.rule, cost.met) == ("privilege_screen", True)
    assert (cost.extra_cost, cost.extra_reviews) == pytest.approx((2 * (5 - 0.3), 2), abs=0.02)
    assert plan({0: (-1, 0)}).decisions[0] == PRODUCE
    broke = plan(job=ReviewJob(budget=Budget(reviews=0)))
    assert np.array_equal(broke.decisions, first.decisions) and not broke.rule_costs[0].met
