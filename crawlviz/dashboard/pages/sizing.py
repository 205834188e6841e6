"""The Size a filter page: the Bloom filter for a crawl of any size, beside every other method."""

from collections.abc import Callable

import streamlit as st

from crawlviz.dashboard.pages.measuring import show_measuring
from crawlviz.dashboard.pages.sizing_inputs import ask_for_plan
from crawlviz.dashboard.pages.sizing_methods import show_methods, show_overruns, show_scales
from crawlviz.dashboard.widgets import show_error
from crawlviz.errors import InputError
from crawlviz.messages import format_rate
from crawlviz.sizing.advice import answer, missed_rate, recommend
from crawlviz.sizing.claims import checked_claims
from crawlviz.sizing.plan import Plan
from crawlviz.sizing.snippets import snippets
from crawlviz.units import plural


def sizing_page() -> st.Page:
    return st.Page(show_sizing, title="Size a filter", url_path="size")


def show_sizing() -> None:
    try:
        plan = ask_for_plan()
    except InputError as error:
        show_error(str(error), "sizing")
        return
    _show_answer(plan)
    views: dict[str, Callable[[Plan], None]] = {
        "All methods": show_methods,
        "A thousand to ten billion": show_scales,
        "If more URLs come": show_overruns,
        "Lines to paste": _show_snippets,
        "Common claims": lambda _: _show_claims(),
        "Measure it": lambda plan: show_measuring(plan.urls, plan.url_length, plan.sizes),
    }
    tabs = st.tabs(list(views), key="sizing-view", on_change="rerun")
    for tab, show in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                show(plan)


def _show_answer(plan: Plan) -> None:
    """These sentences are made from numbers, never from typed text, so Markdown is safe."""
    advice = recommend(plan)
    with st.container(gap="xsmall"):
        st.subheader(answer(plan), anchor=False)
        st.caption(
            f"**Projected:** {plural(plan.bits, 'bit')}, {plan.bits / plan.urls:,.2f} for each URL. Once full, it "
            f"takes {format_rate(plan.project('bloom').error_rate)} of new URLs for seen. {missed_rate(plan) or ''}"
        )
        st.info(f"**{advice.verdict}** {advice.reason}")


def _show_snippets(plan: Plan) -> None:
    for snippet in snippets(plan):
        with st.container(gap="xsmall"):
            st.markdown(f"**{snippet.title}**")
            st.code(snippet.code, snippet.language, wrap_lines=True)
            st.caption(snippet.note)


def _show_claims() -> None:
    rows = [
        {"Claim": claim.claim, "Verdict": f"**{claim.verdict}**", "Why": claim.evidence, "Basis": claim.basis}
        for claim in checked_claims()
    ]
    st.table(rows, border="horizontal")
