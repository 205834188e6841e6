"""The question "what is the smallest filter that will do?", and its answer applied to the player."""

import streamlit as st

from crawlviz.crawl.run import Run
from crawlviz.crawl.sweeps.smallest import SmallestFilter, pages_allowed, search_effort, smallest_filter
from crawlviz.crawl.sweeps.spreads import USUAL_PERCENT, Spread
from crawlviz.dashboard.pages.compare_work import crawl_of, trials_of, worked_out
from crawlviz.dashboard.pages.play import play_page
from crawlviz.dashboard.workspace import current_workspace
from crawlviz.messages import format_bytes
from crawlviz.units import plural


def show_smallest(run: Run) -> None:
    st.markdown("**The smallest Bloom filter**")
    percent = st.number_input(
        f"that in {USUAL_PERCENT}% of hash seeds loses at most this % of the site",
        0.0,
        100.0,
        value=1.0,
        step=1.0,
        format="%g",
        key="compare-percent",
        persist_state="session",
    )
    trials = trials_of(run)
    pages = len(trials.reachable)
    allowed = pages_allowed(pages, percent)
    st.caption(f"That is {allowed:,} of the {plural(pages, 'page')} that can be reached.")
    effort = search_effort(trials)
    answer = worked_out(
        "smallest",
        (crawl_of(run), allowed),
        lambda progress: smallest_filter(trials, allowed, effort.seeds, progress),
        effort.is_long,
        "Find the smallest filter",
    )
    if answer is None:
        return
    found, seed = answer.losses, run.sizes.hash_seed
    st.subheader(f"{found.bits:,} bits ({format_bytes(found.bits // 8)}), k = {found.hashes}", anchor=False)
    st.markdown(_evidence(answer))
    lost = current_workspace().remember(
        "compare-own-seed",
        (crawl_of(run), found, seed),
        lambda: trials.pages_lost(found.bits, found.hashes, seed),
    )
    if lost > allowed:
        st.warning(f"Your hash seed, {seed}, is an unlucky one: it loses {plural(lost, 'page')}.")
    else:
        st.markdown(f"With your hash seed, {seed}, it loses {plural(lost, 'page')}.")
    if st.button("Apply in the player", type="primary"):
        _apply(found)
    st.caption(
        "Take the size as approximate. Each size moves every bit, so a smaller filter may pass by luck, "
        "and a larger one may fail."
    )


def _evidence(answer: SmallestFilter) -> str:
    losses = answer.losses
    return (
        f"**Measured:** it passed {losses.seeds_within(answer.allowed)} of {len(losses.counts)} seeds. "
        f"The worst of them lost {plural(max(losses.counts), 'page')}."
    )


def _apply(found: Spread) -> None:
    # The bitmap gets the same memory, as it does from the player's own Bits field.
    sizes = {"bloom_bits": found.bits, "bitmap_bits": found.bits, "bloom_hashes": found.hashes}
    current_workspace().change(lambda project: project.with_settings(method="bloom", **sizes))
    st.switch_page(play_page())
