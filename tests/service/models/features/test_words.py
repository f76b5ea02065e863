from reviewrank_service.models.features.words import Words

GERMAN = "Der Kurs war nicht so, wie ich es mir von einem Kurs und dem Lehrer auch erhofft habe"


def test_stop_words_are_those_of_the_texts_languages():
    assert Words(["The war and the bills", "war, a bill, bills"]).spellings == ["bills", "war"]
    assert Words([GERMAN] * 2).spellings == ["erhofft", "kurs", "lehrer"]


def test_forms_of_a_word_are_one_column_under_the_commonest():
    assert Words(["economic", "Economy", "economy"]).spellings == ["economy"]


def test_scripts_without_spaces_or_with_vowel_signs_have_words():
    assert Words(["价格太高", "价格合理", "महंगा टिकट", "महंगा"]).spellings == ["महंगा", "价格"]
