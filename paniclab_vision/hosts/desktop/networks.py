"""Run the ONNX files with onnxruntime."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from paniclab_vision.hosts.desktop.libraries import cannot_load
from paniclab_vision.locales import InputError
from paniclab_vision.vision.imaging.arrays import Array
from paniclab_vision.vision.networks import Networks

_MOST_THREADS = 4


@cache
def _import_onnxruntime() -> Any:
    # onnxruntime's official builds send telemetry unless this is set before the import.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        import onnxruntime
    except ImportError as error:
        raise cannot_load(error) from None
    onnxruntime.disable_telemetry_events()
    return onnxruntime


class OnnxNetwork:
    """One model file, ready to run."""

    def __init__(self, path: Path, threads: int | None = None) -> None:
        onnxruntime = _import_onnxruntime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or min(os.cpu_count() or 1, _MOST_THREADS)
        # Idle threads would spin, and a memory plan would be kept for every size of input.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        try:
            self._session = onnxruntime.InferenceSession(
                path.read_bytes(), options, ["CPUExecutionProvider"]
            )
        except Exception:  # onnxruntime's exceptions share no other base.
            raise InputError(
                "The model {path} is missing or damaged. Install the program again.", path=str(path)
            ) from None

    async def __call__(self, images: Array) -> Array:
        """Run it on a batch."""
        output: Array = self._session.run(None, {"bgr": images})[0]
        return output


@cache
def load_networks(folder: Path, threads: int | None) -> Networks:
    """The networks in a folder. Those for hands are loaded when they are first used."""

    @cache
    def network(name: str, threads: int | None = threads) -> OnnxNetwork:
        """Load the network of that name, once."""
        return OnnxNetwork(folder / f"{name}.onnx", threads)

    # An easy photo has no use for the last four, and should not wait for them to load.
    # Those for hands are so small that more threads would only cost processor time.
    return Networks(
        network("detector"),
        network("tiles"),
        network("pieces"),
        lambda frames: network("arms", 1)(frames),
        lambda crops: network("hands", 1)(crops),
        lambda clips: network("touches", 1)(clips),
        lambda signs: network("landings", 1)(signs),
    )
