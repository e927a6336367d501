"""Any mix of options on a small, odd table gives a full report or a refusal."""

import pytest
from random_calls import random_call


@pytest.mark.parametrize("first_seed", range(0, 400, 100))
def test_a_random_call_answers_or_refuses(first_seed):
    answered = sum(random_call(seed) for seed in range(first_seed, first_seed + 100))
    assert answered > 25
