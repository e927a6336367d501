"""What every dashboard has: a button for each remedy, chips, Undo, and code that gives its numbers again."""

import pytest
from dashboards import control, copied, press, refusal, remove
from every_kind import DATA, LINES

import corrmagic as cm
from corrmagic.views.live.lifetime import on_stage
from corrmagic.views.live.remedies import label_for


def numbers(result):
    return {name: value for name, value in result.to_dict().items() if name != "findings"}


def assert_its_code_gives_its_numbers(ip, dashboard):
    first, *rest = copied(dashboard)["Copy as code"].splitlines()
    again = ip.ok("\n".join([f"{first} --static" if "%" in first else first, *rest]))
    assert numbers(again) == numbers(dashboard.result)


@pytest.mark.parametrize("kind", LINES)
def test_every_remedy_and_chip_works_and_is_undone_and_the_code_follows(ip, kind):
    ip.ok(DATA)
    dashboard = ip.ok(f"{LINES[kind]} --static").dashboard()
    assert {dashboard._undo, dashboard._clipboard} <= set(on_stage(dashboard))
    assert copied(dashboard)["Copy sentence"].endswith(".")
    assert_its_code_gives_its_numbers(ip, dashboard)

    before, heading = numbers(dashboard.result), dashboard._heading.store.content
    for finding, shown in zip(dashboard.on_screen.findings, heading["findings"], strict=True):
        assert bool(shown["actions"]) == bool(finding.remedy)
    clicks = [(press, label) for shown in heading["findings"] for label in shown["actions"]]
    for click, label in clicks + [(remove, chip) for chip in heading["chips"]]:
        click(dashboard, label)
        assert refusal(dashboard) == ""
        assert numbers(dashboard.result) != before
        assert_its_code_gives_its_numbers(ip, dashboard)
        dashboard._undo.click()
        assert numbers(dashboard.result) == before


@pytest.mark.parametrize(
    ("line", "keys", "suffix"),
    [
        (LINES["runs"], ["q17"], "result['q17']"),
        ("cm.compare_runs(keyword_baseline, dense_retriever, qrels=gold)", ["q17"], "qrels=gold)['q17']"),
        (LINES["rank_matrix"], [("mine", "theirs")], "result['mine', 'theirs']"),
        (
            f"{LINES['leaderboard']} --baseline dense_retriever",
            [("dense_retriever", "keyword_baseline"), "q2"],
            "result['dense_retriever', 'keyword_baseline']['q2']",
        ),
    ],
)
def test_the_code_of_a_part_picks_it_from_the_whole(ip, line, keys, suffix):
    ip.ok(DATA)
    part = ip.ok(line)
    for key in keys:
        part = part[key]
    dashboard = part.dashboard()
    assert copied(dashboard)["Copy as code"].endswith(suffix)
    assert_its_code_gives_its_numbers(ip, dashboard)


def test_a_remedy_in_an_opened_pair_of_runs_changes_their_overview(ip):
    ip.ok(DATA)
    ip.ok("runs = {'old': keyword_baseline, 'short': shallow_reranker, 'new': dense_retriever}")
    dashboard = ip.ok("%rankcompare runs --static").dashboard()
    dashboard._heatmap.store._handle_custom_msg({"pick": [0, 1]}, [])
    press(dashboard.pair, "Compare the top 4")
    assert copied(dashboard)["Copy as code"].endswith("-k 4")
    assert_its_code_gives_its_numbers(ip, dashboard.pair)


@pytest.mark.parametrize(
    ("remedy", "label"),
    [
        ({"cluster": "teacher"}, "Allow for repeats of teacher"),
        ({"log": "xy"}, "Try log x and y"),
        ({"log": ["price", "area"]}, "Try log price and area"),
        ({"weights": None, "counts": "n"}, "Count by n"),
        ({"time": "day", "changes": True}, "Order by day, compare the changes"),
        ({"confidence": 0.9}, "Apply confidence=0.9"),
    ],
)
def test_any_remedy_has_a_label(remedy, label):
    assert label_for(remedy) == label


def test_choosing_y_as_x_swaps_the_two_with_their_scales():
    data = {"a": [1, 2, 4, 8, 9], "b": [3, 1, 4, 6, 9], "c": [2, 7, 1, 8, 2]}
    dashboard = cm.corr("a", "b", data=data, log="x").dashboard()
    control(dashboard, "x").value = "b"
    assert numbers(dashboard.result) == numbers(cm.corr("b", "a", data=data, log="y"))
