from ldaviz.screens.steps import StepByStep
from ldaviz.server.streamlit_script import show_screen

show_screen(StepByStep)
