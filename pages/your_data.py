from ldaviz.screens.your_data import YourData
from ldaviz.server.streamlit_script import show_screen

show_screen(YourData)
