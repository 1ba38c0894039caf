from ldaviz.screens.models import VaryingLength
from ldaviz.server.streamlit_script import show_screen

show_screen(VaryingLength)
