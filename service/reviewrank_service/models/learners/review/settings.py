"""The review learner's tuned settings. Each held across several public sets."""

from dataclasses import dataclass

from reviewrank_service.models.learners.svm import SvmSettings

# The mean and the spread of a coefficient's normal prior, in log odds.
Prior = tuple[float, float]


@dataclass(frozen=True)
class HeadPriors:
    # At the evidence of a typical positive, and the slope below it.
    intercept: Prior
    slope: Prior
    # More positives make a sharper model. The slope gains this for each log(1 + positives / 10).
    slope_growth: float
    # What is added to the slope above it.
    bend: Prior
    # On the other label's evidence.
    cross: Prior
    # What sets ranked documents apart from those that are left: each had a high score once.
    ranked: Prior
    ranked_bend: Prior
    # What sets apart the rows that need not be like the collection's: examples that are no random
    # sample of it or, for privilege, documents that are not responsive.
    foreign: Prior
    foreign_slope: Prior


@dataclass(frozen=True)
class ReviewSettings:
    # For responsiveness, and for privilege, which a few words often settle.
    svms: tuple[SvmSettings, SvmSettings] = (
        SvmSettings(cost=0.07, balance=0.9, smoothing=3.0, latent_weight=0.4, epochs=5),
        SvmSettings(cost=0.05, balance=0.9, smoothing=1.2, latent_weight=0.4, epochs=5),
    )
    # Privilege matters among responsive documents, so their answers on it weigh this much.
    responsive_weight: float = 2.0
    # A stemmer for any language that inflects at the end of a word.
    stem_letters: int = 6
    latent_directions: int = 100
    # The length of each field's features, beside the text's 1.
    field_weight: float = 0.15
    subject_weight: float = 0.35
    # Parts of words help texts shorter than this, which have few words and cost little to read.
    short_text_bytes: int = 256
    # Unjudged documents that stand in for negatives (Cormack and Grossman, 2015), and their weight.
    presumed_negatives: int = 500
    presumed_weight: float = 0.12
    # The spread of scores is measured on at least this many negatives, and is at least this.
    fewest_negatives: int = 10
    least_spread: float = 0.03
    responsive: HeadPriors = HeadPriors(
        intercept=(-0.7, 0.8),
        slope=(1.3, 0.3),
        slope_growth=0.07,
        bend=(-0.75, 0.45),
        cross=(0.0, 0.1),
        ranked=(0.25, 0.2),
        ranked_bend=(-0.35, 0.25),
        foreign=(0.5, 1.0),
        foreign_slope=(0.0, 0.4),
    )
    privileged: HeadPriors = HeadPriors(
        intercept=(-1.1, 0.9),
        slope=(0.9, 0.35),
        slope_growth=0.17,
        bend=(-0.7, 0.8),
        cross=(-0.25, 0.12),
        ranked=(0.5, 0.3),
        ranked_bend=(0.0, 0.1),
        foreign=(-0.7, 0.8),
        foreign_slope=(0.0, 0.12),
    )
    # With this many random examples, they and not the priors should say where privilege thins out.
    large_sample: int = 500
    privileged_after_large_sample: HeadPriors = HeadPriors(
        intercept=(-1.1, 1.2),
        slope=(0.9, 0.35),
        slope_growth=0.15,
        bend=(-0.7, 0.8),
        cross=(-0.2, 0.15),
        ranked=(0.35, 0.3),
        ranked_bend=(0.0, 0.1),
        foreign=(-0.7, 0.8),
        foreign_slope=(0.1, 0.2),
    )
    # More evidence never lowers a posterior, however noisy the judgments.
    least_slope: float = 0.1


SETTINGS = ReviewSettings()
