"""Each English template in Persian. A test checks that none is missing."""

from paniclab_vision.locales.persian import coach, devices, kit, page, page_hosts, referee, table

DIGITS = str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹")
PHRASES = referee.PHRASES | coach.PHRASES | table.PHRASES | devices.PHRASES | kit.PHRASES
PAGE_PHRASES = page.PHRASES | page_hosts.PHRASES
"""The page's own sentences, which it fetches as `fa.json`."""
