"""What a visitor has: the document, a view for each tab, and activities. No Streamlit here."""
