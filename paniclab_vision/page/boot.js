// Start the page, or say plainly why it cannot start. Old browsers must be able to read this file.

(() => {
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  /** Whoever serves this file fills them in, from the catalogues. @type {Record<string, {phrases: Record<string, string>}>} */
  const LANGUAGES = {};
  Object.assign(window, { paniclabLanguages: LANGUAGES });
  const SIMD = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123];
  /** Loading that makes no progress for so long is offered a new start. It goes on meanwhile. */
  const STALL_MS = 15000;
  const banner = /** @type {HTMLElement} */ (document.getElementById("banner"));
  const text = /** @type {HTMLElement} */ (document.getElementById("banner-text"));
  const retry = /** @type {HTMLElement} */ (document.getElementById("retry"));

  /** The page's phrase book may be the very thing that has not come. @param {string} english */
  function t(english) {
    const codes = [document.documentElement.lang, navigator.language, navigator.language.split("-")[0]];
    const known = codes.map((code) => LANGUAGES[code]).filter(Boolean);
    return known.map(({ phrases }) => phrases[english]).find(Boolean) || english;
  }

  /** @param {string} sentence */
  function say(sentence) {
    text.textContent = sentence;
    banner.dataset.state = "error";
  }

  const isApp = Boolean(document.querySelector('meta[name="paniclab-host"]'));
  const canShow = "HTMLDialogElement" in window && "at" in Array.prototype;
  const canRun = "OffscreenCanvas" in window && "WebAssembly" in window && WebAssembly.validate(new Uint8Array(SIMD));
  // Safari has all of those from 16.4, but Pyodide fails there until 16.5.1.
  const isOldSafari = /(OS 16_|Version\/16\.)(4|5(?![._]\d))/.test(
    navigator.userAgent.replace(/Version\/16\.5 Mobile/, ""),
  );
  if (!canShow || (isApp && (!canRun || isOldSafari))) {
    say(t("This browser is too old for the referee. Update it: an iPhone needs iOS 16.5.1 or later."));
    return;
  }

  let timer = 0;
  let takeBack = () => {};

  function tellOfStall() {
    if (!retry.hidden) return;
    const [before, stateBefore] = [text.textContent, banner.dataset.state];
    say(t("Loading is slow, or has stopped. Wait, or check the network and try again."));
    const said = text.textContent;
    retry.hidden = false;
    takeBack = () => {
      takeBack = () => {};
      if (text.textContent === said) [text.textContent, banner.dataset.state] = [before, stateBefore];
      retry.hidden = true;
    };
  }

  function stopWatching() {
    clearTimeout(timer);
    takeBack();
  }

  function watch() {
    stopWatching();
    timer = setTimeout(tellOfStall, STALL_MS);
  }

  watch();
  addEventListener("paniclab-progress", watch);
  addEventListener("paniclab-loaded", stopWatching);
  // A new address, so that no cache on the way answers with a page whose build is gone.
  retry.onclick = () => location.replace(`?fresh=${Date.now()}`);
  const main = document.createElement("script");
  Object.assign(main, { type: "module", src: script.dataset.main });
  main.onerror = () => {
    if (isApp && navigator.onLine && !/fresh=/.test(location.search)) retry.click();
    say(t("The referee could not be loaded. Check the network."));
    retry.hidden = false;
  };
  document.head.appendChild(main);
})();
