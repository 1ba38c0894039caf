"""The HTTP and WebSocket routes, their shared state, and the Streamlit script that hosts them."""
