from ldaviz.screens.practice import Practice
from ldaviz.server.streamlit_script import show_screen

show_screen(Practice)
