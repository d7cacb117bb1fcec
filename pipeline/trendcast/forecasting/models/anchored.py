"""The default model: from the last close, at a blended drift, in bands that follow volatility."""

import numpy as np

from trendcast.dates.spans import DAYS_PER_YEAR, WHOLE_HISTORY
from trendcast.forecasting.catalogue import Catalogue
from trendcast.forecasting.horizons import Reach
from trendcast.forecasting.model import Model
from trendcast.forecasting.pace import Pace
from trendcast.forecasting.skewed import SkewedOutlook
from trendcast.forecasting.traits import TRAITS, Traits, traits_of
from trendcast.forecasting.volatility import LONG_HALF_LIFE, Volatility, fade
from trendcast.numerics.arrays import Floats
from trendcast.numerics.smoothing import fading_sum
from trendcast.series.history import History
from trendcast.series.kind import KINDS, kinds_through

# docs/method.md says how these were chosen.
REWARD_FOR_RISK = 0.3  # growth above cash's, for each unit of volatility: a calm mix earns less than stocks
INFLATION = 0.025
LASTING_EDGE = 0.03  # a year: what a trend adds to the prior beyond this fades, as no boom compounds for decades
PACE_FADE = 3650  # the horizon, in days, at which the recent pace counts half
DOUBT_FADE = 900  # and at which the doubt does: a drift takes time to stray
USUAL_PATH = 0.95  # of the spread: most paths are calmer than the few wild ones make it


class Anchored(Model):
    name, title = "anchored", "Anchored"
    version = 2

    def __init__(self, catalogue: Catalogue) -> None:
        super().__init__(catalogue)
        history, stated = self._history, catalogue.options["prior_growth"]
        self._kinds = kinds_through(history)
        traits = traits_of(self._kinds)
        self._pace = Pace(history, traits.doubt)
        self._volatility = Volatility(history, self._pace, traits)
        if stated is None:
            self._prior = _usual_growth(history, traits, self._volatility.per_year)
        else:
            self._prior = np.full(len(history), np.log1p(float(stated) / 100))
        # Growth compounds, so the drift comes from log prices whatever scale the trends use.
        slope, years = catalogue.lines(WHOLE_HISTORY, "log").slope_per_year, history.clock / DAYS_PER_YEAR
        self._trend_weight = years / (years + traits.prior_years)
        edge = self._trend_weight * (slope - self._prior)
        self._drift, self._lasting = self._prior + edge, self._prior + edge.clip(-LASTING_EDGE, LASTING_EDGE)
        self._passing = self._drift + self._pace.trust * (self._pace.per_year - self._drift) - self._lasting
        self._usual_level = _usual_level(history, self._pace) if np.isfinite(traits.reversion_days).any() else None

    def predict(self, reach: Reach) -> SkewedOutlook:
        at, days = reach.origins, reach.years * DAYS_PER_YEAR
        traits = traits_of(self._kinds[at])
        mean = (self._lasting[at] + self._passing[at] * fade(days, PACE_FADE)) * reach.years
        variance, roaming = self._volatility.variance(reach), np.array(USUAL_PATH)
        if self._usual_level is not None:
            lasting = fade(days, traits.reversion_days)
            mean += (self._usual_level[at] - self._history.log_closes[at]) * (1 - lasting)
            variance *= lasting
            roaming = USUAL_PATH / np.cbrt(lasting)  # a series that comes back strays further than where it ends
        doubt = (traits.doubt * reach.years) ** 2 * (1 - fade(days, DOUBT_FADE))
        variance += doubt
        spread, shape = traits.width * np.sqrt(variance), traits.lean.astype(np.int64) + 1
        return SkewedOutlook(mean, spread, shape, roaming * spread, reach.steps, doubt / variance)

    def assumptions(self) -> dict[str, float]:
        return {
            "prior_growth": float(np.expm1(self._prior[-1])),
            "trend_weight": float(self._trend_weight[-1]),
            "growth_assumed": float(np.expm1(self._drift[-1])),
        }

    def describe(self) -> str:
        traits, trust = TRAITS[KINDS[self._kinds[-1]]], self._pace.trust[-1]
        prior, weight, growth = self.assumptions().values()
        sentences = [
            f"The forecast starts at the last close and assumes {'growth' if traits.growth else 'a drift'} of "
            f"{growth:z.1%} a year: a blend of this series’ own trend, which gets {weight:.0%} of the weight, "
            f"and a long-run {prior:z.1%}."
        ]
        if abs(self._drift[-1] - self._lasting[-1]) >= 0.001:
            sentences.append(f"Over the decades that fades towards {np.expm1(self._lasting[-1]):z.1%}.")
        if trust >= 0.1:
            sentences.append(
                f"The series moves so steadily that its recent pace, {np.expm1(self._pace.per_year[-1]):z.1%} a year, "
                f"takes the place of {trust:.0%} of that at first, and of half as much over ten years."
            )
        if self._usual_level is not None:
            sentences.append(
                f"It also heads for the series’ usual level, {np.exp(self._usual_level[-1]):,.1f}, "
                f"and gets halfway there in {traits.reversion_days:.0f} days."
            )
        if traits.lean:
            side, sharper, gentler = ("higher", "falls", "rises") if traits.lean > 0 else ("lower", "rises", "falls")
            sentences.append(f"The middle lies a little {side}, because {sharper} are sharper than {gentler}.")
        return " ".join(sentences)


def _usual_growth(history: History, traits: Traits[Floats], volatility: Floats) -> Floats:
    """In logs, a year: the kind's, less what these closes leave out."""
    total, income = traits.growth, traits.income
    if parts := history.source.blend:
        total, income = np.sum([share * np.array(TRAITS[kind][:2]) for kind, share in parts], axis=0)
    growth: Floats = np.log1p(np.minimum(total, TRAITS["cash"].growth + REWARD_FOR_RISK * volatility))
    if history.source.real:
        growth -= np.log1p(INFLATION)
    if history.source.dividends:
        return growth
    if history.payout is None:
        growth -= np.log1p(income)
    else:
        years = (history.days - history.days[0]) / DAYS_PER_YEAR
        growth -= (history.payout - history.payout[0]) / np.maximum(years, 1)
    return growth


def _usual_level(history: History, pace: Pace) -> Floats:
    total, days = fading_sum(history.clock, np.stack([history.log_closes * pace.elapsed, pace.elapsed]), LONG_HALF_LIFE)
    level: Floats = total / days
    return level


MODEL = Anchored
