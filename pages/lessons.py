from ldaviz.screens.lessons import Lessons
from ldaviz.server.streamlit_script import show_screen

show_screen(Lessons)
