"""What a study asks of a coding round beside the codes, and what comes back."""

from dataclasses import dataclass

from reviewrank.values.arrays import Floats, Integers
from reviewrank.values.inspection import FrequencyTable
from reviewrank.values.rounds import no_rows

# In place of a group, a theme or a second coder; in a crosstab's columns, all respondents.
NONE = -1
# In place of an alpha, where the judgments do not vary.
UNDEFINED = -2.0


@dataclass(frozen=True)
class Grouping:
    """One way to divide respondents, such as by region or by wave."""

    name: str
    groups: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class StudyJob:
    # For each answer, or each answer and example: its question, from 0. They share the frame.
    questions: Integers | None = None
    groupings: tuple[Grouping, ...] = ()
    # Answers by groupings: a position in the grouping's `groups`, or NONE.
    groups: Integers | None = None
    # The most themes to find among answers that fit no code. With no frame, they draft one.
    themes: int = 0
    # How many to give for each code and question.
    typical_answers: int = 0
    # The share of the ranking that a second coder also gets. Keep it from round to round.
    overlap: float = 0.0


@dataclass(frozen=True, eq=False)
class Crosstab:
    """Frequency tables side by side. A column is a question's respondents, or a group of them."""

    # The codes, then the nets.
    names: tuple[str, ...]
    # For each column. Its grouping and group are NONE if it is of all respondents.
    questions: Integers
    groupings: Integers
    groups: Integers
    # For each column: respondents who gave an answer, and the sum of their weights.
    respondents: Integers
    bases: Floats
    # Columns by names, in weighted respondents.
    assigned: Floats
    estimate: Floats
    # For these respondents: coding error alone.
    lower: Floats
    upper: Floats
    # For the population that they are a random sample of: sampling error too.
    population_lower: Floats
    population_upper: Floats
    # Differences that hold after both errors: a position in `names`, and two columns.
    difference_names: Integers = no_rows()
    higher_columns: Integers = no_rows()
    lower_columns: Integers = no_rows()

    def frequencies(self, column: int) -> FrequencyTable:
        """One column, with the interval that covers coding error alone."""
        parts = self.assigned, self.estimate, self.lower, self.upper
        return FrequencyTable(self.names, float(self.bases[column]), *(p[column] for p in parts))


@dataclass(frozen=True)
class Theme:
    """Answers that fit no code and resemble each other."""

    size: int
    # Each has the most typical first.
    words: tuple[str, ...]
    rows: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Agreement:
    """Krippendorff's alpha, or UNDEFINED, from the answers that several judges have judged."""

    judges: tuple[str, ...]
    answers: int
    answers_by_judge: Integers
    alpha: float
    by_code: Floats
    # Of each judge with the others.
    by_judge: Floats
    by_judge_and_code: Floats


@dataclass(frozen=True, eq=False)
class Study:
    # Set if there are questions or groupings.
    crosstab: Crosstab | None = None
    themes: tuple[Theme, ...] = ()
    # If themes were asked for, for each answer: a position in `themes`, or NONE.
    answer_themes: Integers = no_rows()
    # Pairs of a code's position and an answer's row, by code, with the most typical first.
    typical_codes: Integers = no_rows()
    typical_rows: Integers = no_rows()
    # With an overlap, for each place in the ranking: the second coder who gets it, or NONE.
    second_coders: Integers = no_rows()
    # Answers of the overlap that only one judge has judged so far.
    unpaired_rows: Integers = no_rows()
    agreement: Agreement | None = None
    # Answers that were given a code which has since been split, and have not been judged again.
    split_rows: Integers = no_rows()
