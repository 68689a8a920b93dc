"""The NumPy that stands in for OpenCV in the engine."""

import cv2
import numpy as np
import pytest

from paniclab_vision.vision.imaging.homography import find_homography, perspective_transform
from paniclab_vision.vision.imaging.masks import ConnectedComponents, box_filter, dilate
from paniclab_vision.vision.imaging.sampling import remap


@pytest.mark.parametrize("share", [0, 0.05, 0.4, 0.6, 1])
def test_pieces_hang_together_as_in_opencv(share):
    mask = np.random.default_rng(1).random((70, 90)) < share
    count, numbers = cv2.connectedComponents(mask.astype(np.uint8))
    pieces = ConnectedComponents.of(mask)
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
    assert np.allclose(box_filter(image), cv2.blur(image, (5, 5), borderType=cv2.BORDER_REPLICATE))


def test_sampling_between_pixels_as_in_opencv():
    rng = np.random.default_rng(3)
    image, points = rng.random((30, 40, 3), np.float32), rng.uniform(-3, 43, (5, 50, 2)).astype("f")
    wanted = cv2.remap(image, points, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    assert np.allclose(remap(image, points, channel=1), wanted[..., 1], atol=0.04)


def test_a_homography_is_found_among_false_pairs():
    rng, true = np.random.default_rng(4), np.array([[0.8, 0.5, 30], [-0.4, 0.9, 200], [1e-4, 0, 1]])
    before = rng.uniform(0, 600, (40, 2))
    wanted = cv2.perspectiveTransform(before[None], true)[0]
    found, count = find_homography(before, np.vstack([wanted[:25], wanted[:24:-1] + 99]), unit=60)
    assert count == 25
    assert np.allclose(perspective_transform(before, found), wanted, atol=0.01)
