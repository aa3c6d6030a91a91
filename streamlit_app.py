"""gridlab's app: `streamlit run streamlit_app.py`."""

import streamlit as st

from gridlab.ui import main, origins, routes

app = st.App(main.page, routes=routes.routes(), middleware=[origins.GUARD], lifespan=main.warm_up)
