"""The NumPy that stands in for OpenCV in following."""

import cv2
import numpy as np
import pytest

from paniclab_vision.tracking.masks import Components, box_blur, dilate


@pytest.mark.parametrize("share", [0, 0.05, 0.4, 0.6, 1])
def test_pieces_hang_together_as_in_opencv(share):
    mask = np.random.default_rng(1).random((70, 90)) < share
    count, numbers = cv2.connectedComponents(mask.astype(np.uint8))
    pieces = Components.of(mask)
    assert len(pieces.areas) == count - 1
    assert len(set(zip(pieces.numbers, numbers.take(pieces.places), strict=True))) == count - 1


@pytest.mark.parametrize("reach", [0, 1, 2, 7, 8, 72])
@pytest.mark.parametrize("width", [1, 64, 93])
def test_a_mask_grows_as_in_opencv(reach, width):
    mask = np.random.default_rng(reach).random((50, width)) < 0.003
    mask[0, -1] = mask[-1, 0] = True
    square = np.ones((2 * reach + 1,) * 2)
    assert np.array_equal(dilate(mask, reach), cv2.dilate(mask.astype(np.uint8), square))


def test_growing_and_smoothing():
    image = np.random.default_rng(2).random((30, 40), np.float32)
    assert np.array_equal(dilate(image, 2), cv2.dilate(image, np.ones((5, 5))))
    assert np.allclose(box_blur(image), cv2.blur(image, (5, 5), borderType=cv2.BORDER_REPLICATE))
