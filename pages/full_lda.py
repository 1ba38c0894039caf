from ldaviz.screens.models import FullLda
from ldaviz.server.streamlit_script import show_screen

show_screen(FullLda)
