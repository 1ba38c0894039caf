from ldaviz.screens.how_many_topics import HowManyTopics
from ldaviz.server.streamlit_script import show_screen

show_screen(HowManyTopics)
