from ldaviz.screens.why_lda import WhyLda
from ldaviz.server.streamlit_script import show_screen

show_screen(WhyLda)
