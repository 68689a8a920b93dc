"""The catalogues as the page takes them, from a computer's server or from the web app's files."""

import json

from paniclab_vision.locales.catalogue import ENGLISH, catalogue, language_codes

_PLACEHOLDER = "const LANGUAGES = {};"
_TABULATED_COUNTS = 200  # Every language's plural rule repeats by the hundred after the first.


def page_files(boot_script: str) -> dict[str, bytes]:
    """Return `boot.js` with its languages filled in, and a file for each of them, by name."""
    languages = {code: _for_boot(code, boot_script) for code in language_codes()}
    boot = boot_script.replace(_PLACEHOLDER, f"const LANGUAGES = {json.dumps(languages)};")
    books = {f"{code}.json": _phrase_book(code) for code in languages if code != ENGLISH}
    return {"boot.js": boot.encode(), **books}


def _for_boot(code: str, boot_script: str) -> dict[str, object]:
    """Return a language's name, and the sentences that are said when nothing else has loaded."""
    language = catalogue(code)
    own = {key: forms[0] for key, forms in language.phrases.items() if f't("{key}")' in boot_script}
    return {"name": language.name, "isRightToLeft": language.is_right_to_left, "phrases": own}


def _phrase_book(code: str) -> bytes:
    """Return a language's translations and plural forms, as JSON for the page."""
    language = catalogue(code)
    forms = [language.plural_form(count) for count in range(_TABULATED_COUNTS)]
    book = {"phrases": language.phrases, "pluralForms": forms}
    return json.dumps(book, ensure_ascii=False, separators=(",", ":")).encode()
