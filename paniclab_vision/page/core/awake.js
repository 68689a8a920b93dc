// Nobody touches the screen in hands-off play, so it must be kept on.

import { isMacSafari, standalone } from "../hosts/device.js";

/** Before this version of iOS, an app on the home screen is given a lock that does nothing. */
const FIRST_TRUE_LOCK = 18.4;
/** An iPad gives a Mac's system, so only Safari's own version tells. Without one, it may be old. */
const [, major = 0, minor = 0] = /(?:OS |Version\/)(\d+)[_.](\d+)/.exec(navigator.userAgent)?.map(Number) ?? [];
const isInVain = standalone && !isMacSafari && major + minor / 10 < FIRST_TRUE_LOCK;
/** @type {WakeLockSentinel | undefined} */
let lock;

/** False if the screen may sleep. A hidden page loses its lock, and Safari wants a tap. */
export async function stayAwake() {
  if (!document.hidden && (!lock || lock.released))
    lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
  return Boolean(lock) && !isInVain;
}

document.addEventListener("visibilitychange", stayAwake);
addEventListener("click", stayAwake);
stayAwake();
