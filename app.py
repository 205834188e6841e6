"""The dashboard: `streamlit run app.py`."""

from crawlviz.ui.dashboard import show_dashboard

show_dashboard()
