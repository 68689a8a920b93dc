// Start the page, or say plainly why it cannot start. Old browsers must be able to read this file.

(() => {
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const isPersian = /^fa/.test(navigator.language);
  const SIMD = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123];
  /** Loading that makes no progress for so long is offered a new start. It goes on meanwhile. */
  const STALL_MS = 15000;
  const banner = /** @type {HTMLElement} */ (document.getElementById("banner"));
  const text = /** @type {HTMLElement} */ (document.getElementById("banner-text"));
  const retry = /** @type {HTMLElement} */ (document.getElementById("retry"));

  /** The page's phrase book may be the very thing that has not come. @param {string} english @param {string} persian */
  function say(english, persian) {
    text.textContent = isPersian || document.documentElement.lang === "fa" ? persian : english;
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
    say(
      "This browser is too old for the referee. Update it: an iPhone needs iOS 16.5.1 or later.",
      "این مرورگر برای داور قدیمی است. آن را به‌روز کنید: آیفون iOS 16.5.1 یا تازه‌تر می‌خواهد.",
    );
    return;
  }

  let timer = 0;
  let takeBack = () => {};

  function tellOfStall() {
    if (!retry.hidden) return;
    const [before, stateBefore] = [text.textContent, banner.dataset.state];
    say(
      "Loading is slow, or has stopped. Wait, or check the network and try again.",
      "بارگذاری کند است یا متوقف شده. صبر کنید، یا شبکه را بررسی کنید و دوباره امتحان کنید.",
    );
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
    say("The referee could not be loaded. Check the network.", "داور بارگذاری نشد. شبکه را بررسی کنید.");
    retry.hidden = false;
  };
  document.head.appendChild(main);
})();
