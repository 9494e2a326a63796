"""Drawing in real workers: the limits on pixels, time, waiting and memory."""

import io
import os

import pytest
from PIL import Image

from kb._drawing import Cause, draw_area, draw_page
from kb._drawing.queue import DrawingQueue
from support.pdfs import Book

pytestmark = pytest.mark.slow
DRAW = "kb._drawing.pdf:draw_page"


@pytest.fixture
def pdf(tmp_path):
    return Book(tmp_path / "a.pdf").next_page().next_page().save()


@pytest.fixture
def pipe(tmp_path):
    """Opening it waits for a writer, and none comes."""
    os.mkfifo(tmp_path / "pipe")
    return tmp_path / "pipe"


@pytest.mark.parametrize("size", [(14_000, 14_000), (14_000, 20), (612, 792)])
def test_an_image_is_bounded_however_large_or_busy_its_page(tmp_path, size):
    path = Book(tmp_path / "a.pdf", pagesize=size).picture(0, 0, 612, 792, pixels=500).save()
    for image in (draw_page(path, 1).result(), draw_area(path, 1, (0, 0, 1, 1)).result()):
        assert image.width * image.height < 1_810_000
        assert max(image.width, image.height) <= 8001
        assert len(image.data) < 300_000


@pytest.mark.parametrize(("turn", "dark"), [(0, (0, 0, 0.4, 0.4)), (180, (0.6, 0.6, 1, 1))])
def test_an_area_is_measured_on_the_upright_page(tmp_path, turn, dark):
    book = Book(tmp_path / "a.pdf")
    book.canvas.setPageRotation(turn)
    book.canvas.rect(0, 396, 306, 396, fill=1)
    image = draw_area(book.save(), 1, dark).result()
    assert Image.open(io.BytesIO(image.data)).convert("L").getextrema()[1] < 30


def test_a_page_is_drawn_once_until_the_cache_is_full(pdf):
    size = len(draw_page(pdf, 1).result().data)
    queue = DrawingQueue(cache_bytes=size * 3 // 2)
    first, *others = [future.result() for future in [queue.submit(DRAW, pdf, 1) for _ in range(9)]]
    assert all(other is first for other in others)
    assert queue.submit(DRAW, pdf, 1).result() is first
    queue.submit(DRAW, pdf, 2).result()
    assert queue.submit(DRAW, pdf, 1).result() is not first


def test_a_drawing_that_hangs_fills_the_queue_only_until_its_time_is_up(pdf, pipe):
    queue = DrawingQueue(seconds=2, most_waiting=1)
    stuck = queue.submit("io:open", pipe)
    assert queue.submit(DRAW, pdf, 1).exception().cause is Cause.BUSY
    assert stuck.exception().cause is Cause.TOO_SLOW
    assert queue.submit(DRAW, pdf, 1).result().width
