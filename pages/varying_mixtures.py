from ldaviz.screens.models import VaryingMixtures
from ldaviz.server.streamlit_script import show_screen

show_screen(VaryingMixtures)
