// What kind of device this page is on, where no feature tells.

/** Only Safari has `standalone`. It is true in an app on the home screen or in the Dock. */
export const { standalone } = /** @type {{standalone?: boolean}} */ (navigator);

/** An iPad calls itself a Mac, but no Mac has a touch screen. */
export const isMacSafari = standalone !== undefined && navigator.maxTouchPoints === 0;

/** Whether the page is on the computer that serves it. */
export const isTheComputer =
  location.protocol === "http:" && ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
