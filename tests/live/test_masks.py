"""The NumPy that stands in for OpenCV in following."""

import cv2
import numpy as np
import pytest

from paniclab_vision.live.masks import Pieces, grown, smoothed


@pytest.mark.parametrize("share", [0, 0.05, 0.4, 0.6, 1])
def test_pieces_hang_together_as_in_opencv(share):
    mask = np.random.default_rng(1).random((70, 90)) < share
    count, numbers = cv2.connectedComponents(mask.astype(np.uint8))
    pieces = Pieces.of(mask)
    assert len(pieces.areas) == count - 1
    assert len(set(zip(pieces.numbers, numbers.take(pieces.places), strict=True))) == count - 1


def test_growing_and_smoothing():
    image = np.random.default_rng(2).random((30, 40), np.float32)
    assert np.array_equal(grown(image, 2), cv2.dilate(image, np.ones((5, 5))))
    assert np.allclose(smoothed(image), cv2.blur(image, (5, 5), borderType=cv2.BORDER_REPLICATE))
