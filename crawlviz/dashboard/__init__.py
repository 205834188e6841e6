"""The dashboard. Only this package imports Streamlit and pyvis."""
