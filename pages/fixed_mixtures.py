from ldaviz.screens.models import FixedMixtures
from ldaviz.server.streamlit_script import show_screen

show_screen(FixedMixtures)
