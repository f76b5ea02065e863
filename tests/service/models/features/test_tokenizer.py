import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from reviewrank.values.documents import Strings
from reviewrank_service.models.features.tfidf import TfIdf
from reviewrank_service.models.features.tokenizer import Tokenizer

WORDS = Tokenizer(words=(1, 1))


def hashes(text, terms=WORDS):
    return terms.hashes(Strings.of([text]))[0].tolist()


@pytest.mark.parametrize(
    ("text", "words"),
    [("हिन्दी भाषा", 2), ("తెలుగు భాష", 2), ("naïve café—ok", 3), ("مَرْحَبًا بِكُمْ", 2), ("?!", 0)],
)
def test_words_keep_their_combining_marks(text, words):
    assert len(hashes(text)) == words


def test_words_that_differ_only_by_a_mark_differ():
    assert hashes("कि") != hashes("की")


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("我们的服务很好", "服务"),
        ("このサービスは良い", "サービス"),
        ("บริการดีมาก", "ดีมาก"),
        ("good👍", "👍"),
    ],
)
def test_a_word_is_found_in_text_without_spaces(text, word):
    assert set(hashes(word)) < set(hashes(text))


@pytest.mark.parametrize(
    "variant", ["CAFÉ", unicodedata.normalize("NFD", "café"), "ｃａｆé", "ca\u00adfé", "«café»"]
)
def test_case_and_unicode_form_make_no_difference(variant):
    assert hashes(variant) == hashes("café")


def test_hashes_are_those_that_stored_models_hold():
    # FNV-1a's published test value for "a".
    assert hashes("A") == [0xAF63DC4C8601EC8C]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.text("a© 中é\u0301ß\ufdfa.", max_size=30) | st.text(max_size=30), max_size=4),
    st.sampled_from(
        [WORDS, Tokenizer((1, 6)), Tokenizer((1, 2), (1, 6)), Tokenizer((2, 3), rule="regex")]
    ),
)
def test_terms_fit_their_buffer_and_ignore_neighbours(texts, terms):
    together, offsets = terms.hashes(Strings.of(texts))
    assert together.tolist() == [term for text in texts for term in hashes(text, terms)]
    assert offsets[-1] == len(together)


@pytest.mark.parametrize(
    ("terms", "options"),
    [
        (Tokenizer((1, 2)), {"ngram_range": (1, 2), "token_pattern": r"\w+"}),
        (Tokenizer(characters=(2, 3)), {"ngram_range": (2, 3), "analyzer": "char_wb"}),
    ],
)
def test_weights_equal_scikit_learns(terms, options):
    texts = ["the cat sat on the mat", "The dog sat", "", "cats and dogs " * 300, "a dog"]
    theirs = TfidfVectorizer(sublinear_tf=True, **options).fit_transform(texts)
    ours = TfIdf.fit(Strings.of(texts), terms).transform(Strings.of(texts)).to_scipy()
    assert ours.shape == theirs.shape
    np.testing.assert_allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray(), atol=1e-6)


def test_the_commonest_terms_are_kept():
    tfidf = TfIdf.fit(Strings.of(["a b c", "a b", "a d d d"]), WORDS, max_terms=2)
    assert tfidf.keys.tolist() == hashes("a b")
