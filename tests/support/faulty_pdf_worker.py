"""The real PDF worker, but it dies on a page headed Crash, and sticks on one headed Hang."""

import os
import threading

from ingest.readers.pdf import in_worker

describe, close = in_worker.describe, in_worker.close


def read_page(file, index):
    page = in_worker.read_page(file, index)
    if page.spans[0].text == "Crash":
        os._exit(1)
    if page.spans[0].text == "Hang":
        threading.Event().wait()
    return page
