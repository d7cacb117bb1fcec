"""Made-up tables in the layouts of the services that publish exchange rates, consumer prices and policy rates."""

import io
import zipfile

import pandas as pd


def ecb(per_euro):
    text = per_euro.iloc[::-1].assign(**{"": ""}).to_csv(index_label="Date", na_rep="N/A")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("eurofxref-hist.csv", text)
    return packed.getvalue()


def bis(monthly):
    rows = {"FREQ": "M", "TIME_PERIOD": monthly.index.strftime("%Y-%m"), "OBS_VALUE": monthly.to_numpy()}
    return pd.DataFrame(rows).to_csv(index=False)


def fred(name, values):
    return values.rename(name).to_csv(index_label="observation_date")
