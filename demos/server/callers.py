"""Whether the caller of the running Gradio function still wants the answer."""

from gradio.context import LocalContext


async def has_left() -> bool:
    """A direct caller hangs up. One in Gradio's queue closes the stream that it listens to."""
    blocks, event_id = LocalContext.blocks.get(None), LocalContext.event_id.get(None)
    if blocks and event_id:
        event = blocks._queue.event_ids_to_events.get(event_id)
        return event is not None and not event.alive
    request = LocalContext.request.get(None)
    return request is not None and bool(await request.is_disconnected())
