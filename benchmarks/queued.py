"""The baseline for a crowd: the page's own handlers, behind Gradio's default queue."""

import gradio as gr
from demos.page import served

import app
from core.engines import runtime
from core.models.library import Library
from core.text import okt
from demos.server.site import Site

if __name__ == "__main__":
    runtime.collect_garbage_less()
    site = Site(Library())
    app.warm_up(site)
    okt.tag("안녕")
    with gr.Blocks() as blocks:
        for tab in app.tabs_of(site):
            gr.api(served(tab.answer), api_name=tab.name)
    site.jobs.close()
    blocks.launch(ssr_mode=False)
