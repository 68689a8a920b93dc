"""What to say when a compiled library does not load."""

from paniclab_vision.locales import InputError


def cannot_load(error: ImportError) -> InputError:
    """Return the error that names a failed import's cause and its remedy."""
    reason = (str(error).strip().splitlines() or ["?"])[-1].rstrip(".")
    # Python words this part in English on every Windows.
    if "DLL load failed" in reason and "cv2" not in reason:
        return InputError(
            "A library does not load: {reason}. Install Microsoft's Visual C++ Redistributable "
            "and try again; see docs/install.md.",
            reason=reason,
        )
    return InputError(
        "A library does not load: {reason}. Install the program again; see docs/install.md.",
        reason=reason,
    )
