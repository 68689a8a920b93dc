// Nobody touches the screen in hands-off play, so it must be kept on.

/** @type {WakeLockSentinel | undefined} */
let lock;
/** Before iOS 18.4 an app on the home screen is given a lock that does nothing. */
const [, major, minor] = /OS (\d+)_(\d+)/.exec(navigator.userAgent)?.map(Number) ?? [];
const isInVain = "standalone" in navigator && navigator.standalone && major + minor / 10 < 18.4;

/** False if the screen may sleep. A hidden page loses its lock, and Safari wants a tap. */
export async function stayAwake() {
  if (!document.hidden && (!lock || lock.released))
    lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
  return Boolean(lock) && !isInVain;
}

document.addEventListener("visibilitychange", stayAwake);
addEventListener("click", stayAwake);
stayAwake();
