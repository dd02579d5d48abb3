"""What every request passes before it reaches Streamlit."""

DOOR_HEADER = "x-tastemates-door"
