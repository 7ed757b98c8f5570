"""What `tfvis app` runs: the app, behind a check of where each connection comes from."""

import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Thread

import streamlit as st
from starlette.middleware import Middleware

from tfvis.serving import OwnPagesOnly, url_of


@asynccontextmanager
async def open_browser(_: st.App) -> AsyncIterator[None]:
    if not st.get_option("server.headless"):
        url = url_of(st.get_option("browser.serverAddress"), st.get_option("server.port"))
        address = f"{url}/{st.get_option('server.baseUrlPath')}"
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
    yield


origins = st.get_option("server.corsAllowedOrigins")
app = st.App(
    "streamlit_app.py", middleware=[Middleware(OwnPagesOnly, origins)], lifespan=open_browser
)
