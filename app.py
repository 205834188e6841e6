"""The dashboard: `streamlit run app.py`."""

from crawlviz.dashboard.frame import show_dashboard

show_dashboard()
