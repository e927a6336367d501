"""A magic and its function are two spellings of one request."""

import pandas as pd
import pytest
from samples import shop_table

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
