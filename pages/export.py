import streamlit as st

st.switch_page("save.py")
