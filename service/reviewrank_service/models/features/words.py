"""Answers as words that can be shown to a person. The models' own terms are only hashes."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from reviewrank_service.models.features.characters import folded

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
# The vowel signs of Indic scripts, which `\w` leaves out.
_SIGNS = "\u0900-\u0963\u0970-\u0dff"
_WORD = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|((?:[^\W_{_UNSPACED}]|[{_SIGNS}]){{2,}})")
_MOST_CHARACTERS = 2000
# Words that start with the same letters count as one: a stemmer for any language.
_STEM = 6
# scikit-learn's list of English stop words has these too, and each can be a theme.
_KEPT = "amount back bill call detail empty fire full interest move name none nothing system"
_FILLERS = "did didn does doesn don dont isn just ll really ve wasn"
# Another language's stop words count if they are this share of all words, and this many occur.
_LANGUAGE_SHARE, _LANGUAGE_WORDS = 0.08, 10


class Words:
    """The stems that two or more of the texts have, without stop words."""

    def __init__(self, texts: Iterable[str]) -> None:
        split = [_words(text) for text in texts]
        spellings = Counter(word for words in split for word in words)
        self._stop_words = _stop_words(spellings)
        documents = Counter(stem for words in split for stem in self._stems(words))
        stems = sorted(stem for stem, found in documents.items() if found > 1)
        rising = (word for word, _ in reversed(spellings.most_common()))
        commonest = {word[:_STEM]: word for word in rising if word not in self._stop_words}
        # For each column, its stem's commonest spelling.
        self.spellings = [commonest[stem] for stem in stems]
        self._columns = {stem: column for column, stem in enumerate(stems)}
        # The last column stands for every other stem.
        counts = np.array([*(documents[stem] for stem in stems), 1])
        self._idf = 1 + np.log((1 + len(split)) / (1 + counts))

    def rows(self, texts: Iterable[str]) -> Any:
        """A SciPy CSR matrix of texts by stems: IDF weights, over the length of all a text's."""
        from scipy import sparse

        other = len(self._columns)
        stems = (self._stems(_words(text)) for text in texts)
        found = [sorted(self._columns.get(stem, other) for stem in row) for row in stems]
        rows = np.repeat(np.arange(len(found)), [len(row) for row in found])
        columns = np.array([column for row in found for column in row], np.int32)
        weights = self._idf[columns]
        weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
        return sparse.csr_matrix((weights, (rows, columns)), (len(found), other + 1))[:, :other]

    def _stems(self, words: list[str]) -> set[str]:
        return {word[:_STEM] for word in words if word not in self._stop_words}


def _words(text: str) -> list[str]:
    found = (pair or word for pair, word in _WORD.findall(folded(text[:_MOST_CHARACTERS])))
    return [word for word in found if not word[0].isdigit()]


def _stop_words(counts: Counter[str]) -> set[str]:
    """English ones, and those of the texts' other languages. German "war" is an English theme."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
    from stop_words import AVAILABLE_LANGUAGES, get_stop_words

    chosen = {*ENGLISH_STOP_WORDS, *_FILLERS.split()} - set(_KEPT.split())
    # That package's English list holds many words that mean something.
    lists = [
        set(map(folded, get_stop_words(name))) for name in AVAILABLE_LANGUAGES if name != "english"
    ]
    while True:
        found = [(words & counts.keys()) - chosen for words in lists]
        totals = [
            sum(map(counts.__getitem__, new)) * (len(new) >= _LANGUAGE_WORDS) for new in found
        ]
        if max(totals) <= _LANGUAGE_SHARE * counts.total():
            return chosen
        chosen |= lists[int(np.argmax(totals))]
