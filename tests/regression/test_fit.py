from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

import trendcast

SOLVERS = ["gradient-descent", "normal-equation", "local-search", "grid"]


def table(features=2, rows=60, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, features)) + rng.normal(size=(rows, 1))
    frame = pd.DataFrame(x * 10.0 ** rng.integers(-3, 5, features) + 50, columns=[f"x{i}" for i in range(features)])
    return frame.assign(y=x @ rng.uniform(1, 3, features) + rng.normal(size=rows))


def oracle(frame):
    return sm.OLS(frame.y, sm.add_constant(frame.drop(columns="y"))).fit(method="qr")


@given(st.sampled_from(SOLVERS), st.sampled_from(["standard", "min-max"]), st.integers(1, 3), st.integers(0, 999))
def test_every_solver_finds_least_squares_in_the_datas_units(solver, scaling, features, seed):
    frame = table(features, seed=seed)
    fit, expected = trendcast.fit(frame, "y", solver=solver, scaling=scaling), oracle(frame)
    np.testing.assert_allclose(fit.coefficients, expected.params, rtol=1e-5)
    np.testing.assert_allclose(fit.predict(frame), expected.fittedvalues, atol=1e-5)
    assert (fit.r2, fit.rmse) == pytest.approx((expected.rsquared, np.sqrt(expected.ssr / len(frame))))
    assert fit.losses[-1] == pytest.approx(fit.rmse**2 / 2)


def test_descent_gets_eight_digits_of_longleys_ill_conditioned_data():
    data = sm.datasets.longley.load_pandas().data.rename(columns={"TOTEMP": "y"})
    np.testing.assert_allclose(trendcast.fit(data, "y").coefficients, oracle(data).params, rtol=1e-8)


@given(st.sampled_from(SOLVERS), st.sampled_from(["standard", "min-max"]), st.integers(-7, 9), st.integers(0, 999))
def test_no_tolerance_passes_off_a_far_point_as_converged(solver, scaling, power, seed):
    frame = table(seed=seed)
    try:
        fit = trendcast.fit(frame, "y", solver=solver, scaling=scaling, tolerance=10.0**power)
    except trendcast.TrendcastError as error:
        assert "from the minimum" in str(error)
        assert power > -5
    else:
        assert np.abs(fit.predict(frame) - oracle(frame).fittedvalues).max() < 0.1 * frame.y.std()


def test_a_small_gradient_in_a_flat_valley_is_not_convergence():
    data = sm.datasets.longley.load_pandas().data
    with pytest.raises(trendcast.TrendcastError, match="from the minimum"):
        trendcast.fit(data, "TOTEMP", learning_rate=0.2, tolerance=1e-3)


def test_a_table_of_several_chunks():
    frame = table(20, rows=10_000)
    np.testing.assert_allclose(trendcast.fit(frame, "y").coefficients, oracle(frame).params, rtol=1e-7)


@pytest.mark.parametrize("solver", SOLVERS)
def test_ridge_matches_scikit_learn_and_allows_collinear_features(solver):
    frame = table().assign(x0=np.arange(60) / 30, twice=np.arange(60) / 15)
    expected = Ridge(alpha=7).fit(frame.drop(columns="y"), frame.y)
    found = trendcast.fit(frame, "y", ridge=7, solver=solver).coefficients
    np.testing.assert_allclose(found, [expected.intercept_, *expected.coef_], rtol=1e-5)


@pytest.mark.parametrize("solver", ["gradient-descent", "local-search"])
def test_a_seed_gives_a_repeatable_random_start(solver):
    one, again, other = (trendcast.fit(table(), "y", solver=solver, seed=seed).losses for seed in (1, 1, 2))
    assert one.tolist() == again.tolist()
    assert one[0] != other[0]


@pytest.mark.parametrize(
    ("frame", "options", "cause"),
    [
        (table(), "--learning-rate 3", "diverged"),
        (table(), "--learning-rate 0.001 --max-iterations 10", "did not converge in 10"),
        (table(), "--solver local-search --max-iterations 3", "did not converge"),
        (table(), "--tolerance 1e9", "from the minimum"),
        (table().eval("y = y * 1e-300"), "", "'y' are too tiny"),
        (table().eval("x0 = x0 * 1e-300"), "", "'x0' are too tiny"),
        (table().eval("y = y * 1e300"), "", "enormous"),
        (table(5), "--solver grid", "at most 4 features"),
        (table().assign(c=0.1), "", "'c' is constant"),
        (table().eval("c = 2 * x1 + 1"), "", "x1, c are collinear"),
        (table().astype(object).assign(x1=[1, "two", *range(58)]), "", "line 3: 'two' is not a number"),
        (table(rows=2), "", "Too few rows"),
        (table(), "--features x0,x9", "no column 'x9'"),
        (table(), "--features y", "both the target and a feature"),
        (table(), "--ridge -1", "0 or more"),
        (table(), "--plot table.csv", "must end in .html"),
    ],
)
def test_a_fit_with_no_answer_names_the_cause(cli, frame, options, cause):
    frame.to_csv("table.csv", index=False)
    done = cli("fit", "table.csv", "--target", "y", *options.split())
    assert cause in done.refusal
    assert not done.out


def test_a_table_as_people_save_it(cli):
    Path("sales.csv").write_bytes(
        b"Sales\n\nShop;Day;=Change;Sales\nA;13.01.1970;-1,5;22\nB;14.01.1970;0;27\nC;20.01.1970;;40\n"
        b"D;21.01.1970;2,5;46\nE;25.01.1970;(4);41\nTotal;;-3;176\n"
    )
    Path("new.csv").write_bytes(b"=change,day\n10,1970-02-01\n")
    done = cli("fit", "sales.csv", "--target", "sales")
    assert dict(done.table.to_numpy()) == pytest.approx({"intercept": 1, "Day": 2, "'=Change": 2})
    assert "Shop" in done.err
    assert "4 rows (1 dropped" in done.err
    predicted = cli("fit", "sales.csv", "--target", "sales", "--predict", "new.csv").table
    assert predicted["predicted Sales"].tolist() == pytest.approx([83])


def test_all_solvers_side_by_side(cli):
    table(1).to_csv("table.csv", index=False)
    compared = cli("fit", "table.csv", "--target", "y", "--solver", "all").table
    assert compared.solver.tolist() == SOLVERS
    assert compared.distance.max() < 1e-8


@pytest.mark.parametrize(
    ("text", "slope", "rows"),
    [
        ("kind,x,y\naverage,1,2\npoor,2,4\naverage,3,6\n", 2, 3),
        ("n,x,y\nA,1,2\nB,2,4\nC,3,6\nMean,2,9\nGrand Total,6,99\n\n,6,77\nSource: ONS,2024\n", 2, 3),
        ("Unnamed: 0,street,x,y\n0,12 Oak St,1%,2\n1,3 Elm Rd,2%,4\n2,7 Bay Ave,4%,8\n", 2, 3),
        ("t,y\n1/13/2024 6:00 AM,1\n1/13/2024 6:00 PM,2\n1/14/2024 12:00 PM,3.5\n", 2, 3),
        ("t,y\n1385-01-01,0\n1385-01-02,3\n1385-01-04,9\n", 3, 3),
        ("t,y\n15-Jan-24,0\n15-Jan-25,366\n15-Jan-26,731\n", 1, 3),
    ],
)
def test_summaries_labels_and_clocks(cli, clock, text, slope, rows):
    clock("2024-06-14T22:00Z")
    Path("table.csv").write_bytes(text.encode())
    done = cli("fit", "table.csv", "--target", "y")
    assert done.table.coefficient.tolist()[1:] == pytest.approx([slope])
    assert f"on {rows} rows" in done.err


@pytest.mark.parametrize(("new", "expected"), [("1.500", 2), ("2500,0", 3)])
def test_rows_to_predict_are_read_as_the_table_was(cli, new, expected):
    Path("table.csv").write_bytes(b"x;y\n1.000;1,5\n2.000;2,5\n3.000;3,5\n")
    Path("new.csv").write_bytes(f"x\n{new}\n".encode())
    assert cli("fit", "table.csv", "--target", "y", "--predict", "new.csv").table.iloc[0, 1] == pytest.approx(expected)
