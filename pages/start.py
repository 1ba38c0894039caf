from ldaviz.screens.start import Start
from ldaviz.server.streamlit_script import show_screen

show_screen(Start)
