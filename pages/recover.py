from ldaviz.screens.recover import Recover
from ldaviz.server.streamlit_script import show_screen

show_screen(Recover)
