"""Each English template in Persian. A test checks that none is missing."""

from paniclab_vision.locales.persian import coach, devices, kit, referee, table

DIGITS = str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹")
PHRASES = referee.PHRASES | coach.PHRASES | table.PHRASES | devices.PHRASES | kit.PHRASES
