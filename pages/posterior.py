from ldaviz.screens.posterior import Posterior
from ldaviz.server.streamlit_script import show_screen

show_screen(Posterior)
