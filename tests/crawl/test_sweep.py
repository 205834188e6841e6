from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings

from crawlviz.crawl.run import Run
from crawlviz.crawl.settings import Settings
from crawlviz.crawl.sweeps.risk import pages_at_risk
from crawlviz.crawl.sweeps.smallest import pages_allowed, smallest_filter
from crawlviz.crawl.sweeps.spreads import (
    FEWEST_SEEDS,
    MOST_SEEDS,
    Effort,
    Spread,
    false_positives_by_hashes,
    loss_by_size,
    sizes_to_try,
)
from crawlviz.crawl.sweeps.trials import Trials
from crawlviz.graph.generate import generate
from crawlviz.methods.formulas import error_rate_at, expected_false_positives
from tests.support import crawl_settings, graphs


def trials_on(graph):
    return Trials(graph.pages, graph.start, Settings())


def lost_in_a_run(graph, method, spread, seed):
    sizes = {"bloom_bits": spread.bits, "bitmap_bits": spread.bits, "bloom_hashes": spread.hashes}
    return len(Run(graph, Settings(method=method, hash_seed=seed, **sizes)).loss)


@settings(deadline=None, derandomize=True)
@given(graphs, crawl_settings())
def test_a_trial_agrees_with_a_run(graph, chosen):
    run = Run(graph, chosen)
    watched = Run(graph, replace(chosen, method="set"))
    trials = Trials(graph.pages, run.start, chosen)
    filters = {"bloom": (chosen.bloom_bits, chosen.bloom_hashes), "bitmap": (chosen.bitmap_bits, 1)}
    for name, (bits, hashes) in filters.items():
        assert trials.pages_lost(bits, hashes, chosen.hash_seed) == len(run.loss_of(name))
        assert trials.false_positives(bits, hashes, chosen.hash_seed) == watched.figures(name).false_positives


def test_a_sweep_of_sizes_agrees_with_runs():
    graph = generate("site with menus", 40)
    losses = loss_by_size(trials_on(graph), [40, 160], seeds=3)
    assert [spread.hashes for spread in losses["bloom"]] == [1, 3]
    for method, spreads in losses.items():
        for spread in spreads:
            assert spread.counts == [lost_in_a_run(graph, method, spread, seed) for seed in range(3)]


def test_measured_false_positives_follow_the_formula_down_and_up_again():
    spreads = false_positives_by_hashes(trials_on(generate("tree", 500)), 2000, [1, 3, 12], seeds=400)
    for spread in spreads:
        assert spread.mean == pytest.approx(expected_false_positives(500, 2000, spread.hashes), rel=0.03)
    assert spreads[0].mean > spreads[1].mean < spreads[2].mean


@pytest.mark.parametrize(("bits", "hashes"), [(1, 1), (500, 3), (200_000, 7), (10**7, 32)])
def test_the_quick_formula_matches_the_whole_sum(bits, hashes):
    whole = sum(error_rate_at(before, bits, hashes) for before in range(20_000))
    assert expected_false_positives(20_000, bits, hashes) == pytest.approx(whole, rel=2e-4, abs=0)


def test_a_bit_for_each_of_ten_billion_urls_drops_one_in_e():
    assert expected_false_positives(10**10, 10**10, 1) == pytest.approx(3_678_794_412, rel=1e-5)


def test_the_smallest_filter_passes_in_real_runs_and_is_retested_on_other_seeds():
    graph = generate("chain", 20)
    answer = smallest_filter(trials_on(graph), allowed=1, seeds=20)
    assert answer.losses.counts == [lost_in_a_run(graph, "bloom", answer.losses, seed) for seed in range(40)]
    assert answer.losses.seeds_within(1) >= 38
    a_third_less = loss_by_size(trials_on(graph), [answer.losses.bits * 2 // 3], seeds=40)["bloom"][0]
    assert a_third_less.seeds_within(1) < 38


def test_one_page_needs_one_byte():
    assert sizes_to_try(1) == [8, 16, 24, 32]
    assert smallest_filter(trials_on(generate("ring", 1)), allowed=0, seeds=20).losses.bits == 8


def test_percentages_and_percentiles_are_whole_pages():
    assert [pages_allowed(1000, percent) for percent in (0, 0.7, 0.75, 100)] == [0, 7, 7, 1000]
    assert [Spread(8, 1, range(1, 101)).percentile(percent) for percent in (5, 95, 100)] == [5, 95, 100]


def test_more_work_means_fewer_seeds_and_then_asking_first():
    trials = trials_on(generate("ring", 100))
    assert Effort.of(trials, filters=10) == Effort(MOST_SEEDS, is_long=False)
    assert Effort.of(trials, filters=1000) == Effort(10, is_long=False)
    assert Effort.of(trials, filters=100_000) == Effort(FEWEST_SEEDS, is_long=True)


@settings(deadline=None, derandomize=True, max_examples=30)
@given(graphs, crawl_settings(["bloom"]))
def test_the_risk_adds_up_the_runs_of_each_seed(graph, chosen):
    runs = [Run(graph, replace(chosen, hash_seed=seed)) for seed in range(4)]
    trials = Trials(graph.pages, runs[0].start, chosen)
    risk = pages_at_risk(trials, chosen.bloom_bits, chosen.bloom_hashes, seeds=4)
    assert risk.losses.counts == [len(run.loss) for run in runs]
    assert risk.lost == Counter(page for run in runs for page in run.loss.pages)
    assert risk.refused == Counter(page for run in runs for page in run.loss.false_positives)
