"""The Streamlit dashboard and the command line."""

import os

# After each product, OpenBLAS's idle threads would spin for longer than a page takes to draw.
# NumPy reads this as it is imported.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
