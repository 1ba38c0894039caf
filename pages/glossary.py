from ldaviz.screens.glossary import Glossary
from ldaviz.server.streamlit_script import show_screen

show_screen(Glossary)
