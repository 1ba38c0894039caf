from ldaviz.screens.priors import Priors
from ldaviz.server.streamlit_script import show_screen

show_screen(Priors)
