"""A magic and its function are two spellings of one request."""

import inspect
import math

import pandas as pd
import pytest
from samples import codes, shop_table

import corrmagic as cm

OLD = {"q1": list("abcde"), "q2": list("fghij")}
NEW = {"q1": list("bacex"), "q2": list("fghji")}
SAME = {
    "%corr -d shops sales ~ ads": "cm.corr('ads', 'sales', data=shops)",
    "%corr -d shops ads sales --by region --label shop --exclude 3,7 --log xy --confidence 0.9": (
        "cm.corr('ads', 'sales', data=shops, by='region', label='shop', exclude=[3, 7], log='xy', confidence=0.9)"
    ),
    "%corr shops.ads shuffled.sales --align position": "cm.corr(shops.ads, shuffled.sales, align='position')",
    "%corr -d shops.txt ads sales --encoding utf-16 --decimal ,": (
        "cm.corr('ads', 'sales', data='shops.txt', encoding='utf-16', decimal=',')"
    ),
    "%corr shops --confidence 0.8": "cm.matrix(shops, confidence=0.8)",
    "%corr -d shops sales ~ ads + `unit price` --exclude 0": (
        "cm.regress('sales', ['ads', 'unit price'], data=shops, exclude=0)"
    ),
    "%corr -d shops --truth sales ads --by region": "cm.score('sales', 'ads', data=shops, by='region')",
    "%corr -d shops --truth sales ads, `unit price`": "cm.score('sales', ['ads', 'unit price'], data=shops)",
    "%rankcompare a b -k 4 --penalty 0.2 --persistence 0.7": "cm.rankcompare(a, b, k=4, penalty=0.2, persistence=0.7)",
    "%rankcompare a, b, c -k 3": "cm.rankmatrix({'a': a, 'b': b, 'c': c}, k=3)",
    "%rankcompare old.json new.json -k 3 --qrels judged": "cm.compare_runs('old.json', 'new.json', k=3, qrels=judged)",
}


def without_messages(exported):
    """Messages name options as the caller writes them."""
    if not isinstance(exported, dict | list):
        return exported
    if isinstance(exported, list):
        return [without_messages(item) for item in exported]
    return {key: without_messages(value) for key, value in exported.items() if key != "message"}


@pytest.mark.parametrize("magic", SAME)
def test_a_magic_gives_what_its_function_gives(ip, magic):
    shops = shop_table()
    shops.to_csv("shops.txt", sep=";", decimal=",", encoding="utf-16", index=False)
    pd.Series(OLD).to_json("old.json")
    pd.Series(NEW).to_json("new.json")
    ip.variables.update(shops=shops, shuffled=shops[::-1], a=OLD["q1"], b=NEW["q1"], c=list("eda"))
    ip.variables["judged"] = {"q1": {"b": 2}, "q2": {"j": 1}}
    by_magic = ip.ok(f"{magic} --static").to_dict()
    assert without_messages(by_magic) == without_messages(ip.ok(f"({SAME[magic]}).to_dict()"))


def test_a_sheet_is_also_that_of_the_judgments(ip):
    with pd.ExcelWriter("judged.xlsx") as book:
        for sheet, item in (("draft", "a"), ("final", "b")):
            pd.DataFrame({"qid": ["q1", "q2"], "docid": [item, "f"], "relevance": 1}).to_excel(
                book, sheet_name=sheet, index=False
            )
    ip.variables.update(old=OLD, new=NEW)
    result = ip.ok("%rankcompare old new --qrels judged.xlsx --sheet final --static")
    assert result.queries.loc["q1", ["nDCG@10_a", "nDCG@10_b"]].tolist() == pytest.approx([1 / math.log2(3), 1])
    assert "unused-option" not in codes(result)


@pytest.mark.parametrize(
    ("code", "unused"),
    [
        ("%corr -d shops ads sales --encoding utf-8 --sheet a", ["--encoding", "--sheet"]),
        ("%corr shops --decimal , --max-rows 9", ["--decimal", "--max-rows"]),
        ("%corr -d shops.csv ads sales --encoding utf-8 --decimal . --dates dmy", ["--dates"]),
        ("%%corr --encoding utf-8 --dates dmy\nday,y\n01/02/2024,1\n02/02/2024,3", ["--encoding"]),
        ("%corr [1,2,3] [3,1,2] --align index", ["--align"]),
        ("%corr shops.ads shops.sales[::-1] --align index", []),
        ("%rankcompare list('ab') list('ba') --score doc --encoding utf-8", ["--score", "--encoding"]),
        ("%rankcompare -d shops --item shop ads sales", []),
        ("cm.corr('ads', 'sales', data=shops, sheet='a', encoding=None, max_rows=5_000_000)", ["sheet="]),
        ("cm.compare_runs({1: ['a']}, {1: ['a']}, query='q')", ["query="]),
    ],
)
def test_an_option_without_effect_gets_a_note(ip, code, unused):
    ip.variables["shops"] = shop_table()
    ip.variables["shops"].to_csv("shops.csv")
    notes = [found.message for found in ip.ok(code).findings if found.code == "unused-option"]
    assert [message.split(" had no effect")[0] for message in notes] == unused


def test_a_message_speaks_as_the_caller_does(ip):
    ip.variables["shops"] = shop_table()
    assert "--align index or --align position" in ip.refusal("%corr shops.ads shops.sales[1:]")
    with pytest.raises(cm.CorrmagicError, match='align="index" or align="position"'):
        cm.corr(ip.variables["shops"].ads, ip.variables["shops"].sales[1:])


def test_the_keywords_are_those_of_the_table():
    parameters = inspect.signature(cm.rankcompare).parameters
    assert {name: parameters[name].default for name in list(parameters)[2:]} == {
        "data": None,
        "k": None,
        "penalty": 0.5,
        "persistence": 0.9,
        "titles": None,
        "lowest_first": False,
        "item": None,
    }
    with pytest.raises(TypeError, match="unexpected keyword argument 'log'"):
        cm.rankcompare(["a"], ["a"], log="x")
