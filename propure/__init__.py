import gc

# At its usual pace the collector takes a quarter of start-up, and pauses requests that read many rows.
gc.set_threshold(50_000)

from propure.celery import app as celery_app  # noqa: E402

__all__ = ["celery_app"]
