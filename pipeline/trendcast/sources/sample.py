"""The bundled S&P 500 closes, which let a first run work without a network."""

from importlib.resources import files

from trendcast.options.choices import DEFAULT_SYMBOL
from trendcast.series.history import History, Source
from trendcast.series.remarks import Remark
from trendcast.sources.cache import parse_closes

_SOURCE = Source(
    name="S&P 500 (sample)",
    origin="sample",
    slug="gspc_index_sample",
    symbol=DEFAULT_SYMBOL,
    credit="the sample bundled with trendcast, from the skfolio project",
    currency="USD",
    exchange="SNP",
    instrument="INDEX",
    dividends=False,
    real=False,
    remarks=(Remark("This is the bundled sample, which ends in 2022. It is not today's market."),),
)


def sample_history() -> History:
    return parse_closes((files("trendcast.sources") / "sample_data" / "sp500.csv").read_bytes(), _SOURCE)
