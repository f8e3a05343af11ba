import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from emberfuse.errors import InputError
from emberfuse.evaluation.results import Entrant, Result, Trial, load_results
from emberfuse.evaluation.summary import summarise
from emberfuse.evaluation.tables import latex, markdown, merge_tables, write_tables


def result(label, values, key="Qabf", data="msrs", **entrant):
    pairs = {str(name): {key: value} for name, value in enumerate(values)}
    return Result(Entrant(label, **{"recipe": label} | entrant), Trial(data), pairs)


def cells(*results, key="Qabf"):
    (table,) = summarise(results)
    return [line.cells[key] for line in table.lines]


def test_methods_are_compared_on_the_pairs_that_all_have_and_define():
    (table,) = summarise([result("a", [1, 2, 3, 100]), result("b", [5, None, 7])])
    assert [line.cells["Qabf"].mean for line in table.lines] == [2, 6]
    assert "msrs, 3 pairs" in markdown(table)
    assert "Qabf is over 2 of the pairs" in markdown(table)


@pytest.mark.parametrize(("key", "ranks"), [("Q", [3, 1, 2, 1]), ("L", [1, 3, 2, 3])])
def test_ranks_follow_the_metrics_direction_and_equal_figures_share_one(key, ranks):
    results = [result(label, [value], key) for label, value in zip("abcd", (0.1, 0.7, 0.4, 0.7001), strict=True)]
    assert [cell.rank for cell in cells(*results, key=key)] == ranks


def test_a_small_steady_lead_is_real_and_a_noisy_one_is_not():
    rng = np.random.default_rng(0)
    best = rng.uniform(0, 1, 40)
    noise = np.tile([0.2, -0.2], 20)
    _, steady, noisy = cells(result("a", best), result("b", best - 0.01), result("c", best - 0.02 + noise))
    assert (steady.ties_with_best, noisy.ties_with_best) == (False, True)


def test_seeds_share_a_line_and_a_repeated_job_counts_once():
    runs = [result("ours", [mean - 0.1, mean + 0.1], origin=f"/runs/{mean}") for mean in (0.5, 0.6, 0.7, 0.7)]
    (table,) = summarise(runs)
    assert re.search(r"\| ours \(3 runs\) \| 0.600 ± 0.100 \|", markdown(table))


def test_other_recipes_under_one_label_stay_apart():
    (table,) = summarise([result("x", [1], recipe=run, origin=f"/runs/{run}/fused") for run in "ab"])
    assert [line.entrant.label for line in table.lines] == ["x (a/fused)", "x (b/fused)"]


def test_target_contrast_is_a_mean_over_people_not_pictures():
    pairs = {"1D": {"TC day": 0.2, "people": 3}, "2D": {"TC day": 1.0, "people": 1}, "3D": {}}
    (cell,) = cells(Result(Entrant("a", "a"), Trial("msrs"), pairs), key="TC day")
    assert cell.mean == pytest.approx(0.4)


def test_each_format_marks_the_best_and_the_weights_that_saw_the_data(tmp_path, read_csv):
    values = {"a": 0.3, "b": 0.5, "c": 0.4}
    seen = {"a": ("tno",), "b": ("msrs",), "c": ()}
    write_tables([result(name, [values[name]] * 9, trained_on=seen[name]) for name in values], tmp_path)
    rows = [(row["method"], row["Qabf rank"], row["trained_on_data"]) for row in read_csv(tmp_path / "table.csv")]
    assert rows == [("a", "3", "False"), ("b", "1", "True"), ("c", "2", "False")]
    assert "|a|0.300|\n|b†|**0.500**|\n|c|*0.400*|" in (tmp_path / "table.md").read_text("utf-8").replace(" ", "")
    rows = [r"a & 0.300 \\", r"b$^\dagger$ & \textbf{0.500} \\", r"c & \underline{0.400} \\"]
    assert "\n".join(rows) in (tmp_path / "table.tex").read_text("utf-8")


@pytest.mark.parametrize("label", ["=1+1", "+1", "-2", "@sum", "\t=1"])
def test_no_csv_cell_becomes_a_formula(label, tmp_path, read_csv):
    write_tables([result(label, [-0.5], "SCD")], tmp_path)
    (row,) = read_csv(tmp_path / "table.csv")
    assert (row["method"], row["SCD"]) == (f"'{label}", "-0.5")


@given(st.text("ab \n|&\\%#_^~${}<>[]*`", min_size=1))
def test_any_label_stays_text_in_markdown_and_latex(label):
    (table,) = summarise([result(label, [1])])
    unescaped = re.sub(r"\\.", "", markdown(table).splitlines()[4])
    assert re.fullmatch(r"\|[ab %#^{}]*\| 1.000 \|", unescaped)
    unescaped = re.sub(r"\\[#$%&_{}]|\\text[a-z]+\{\}|\{[\[*]\}", "", latex(table).splitlines()[8])
    assert re.fullmatch(r"[ab \]`]* & 1.000 \\\\", unescaped)


def test_saved_results_merge_into_one_table_for_each_data_set(tmp_path, read_csv):
    saved = [result("a", [1], trained_on=("coco",)), result("a", [2], data="tno"), result("b", [3])]
    for job, each in zip((1, 2, 10), saved, strict=True):
        each.save(tmp_path / str(job))
    assert load_results(tmp_path) == saved
    merge_tables(tmp_path)
    rows = [(row["data"], row["method"], row["Qabf"]) for row in read_csv(tmp_path / "table.csv")]
    assert rows == [("msrs", "a", "1"), ("msrs", "b", "3"), ("tno", "a", "2")]


@pytest.mark.parametrize(("content", "cause"), [({"format_version": 2}, "newer"), ([], "not an emberfuse result")])
def test_a_foreign_result_is_refused(tmp_path, content, cause):
    (tmp_path / "result.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match=cause):
        load_results(tmp_path)
