// Handing a file to the family.

import { toast } from "./dialogs.js";
import { html } from "./dom.js";
import { t } from "./words.js";

/**
 * A phone gets its share sheet, since an app on an iPhone's home screen cannot download.
 * False if they closed it.
 * @param {Blob} blob @param {string} name
 */
export async function save(blob, name) {
  const files = [new File([blob], name, { type: blob.type.split(";")[0] })];
  if (matchMedia("(pointer: coarse)").matches && navigator.canShare?.({ files })) {
    const refusal = await navigator.share({ files }).then(
      () => "",
      (error) => error.name,
    );
    if (!refusal || refusal === "AbortError") return !refusal;
    // The sheet opens only soon after a tap, and making the file took longer.
    if (refusal === "NotAllowedError" && "standalone" in navigator) return onNextTap(() => navigator.share({ files }));
  }
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return true;
}

/** @param {() => Promise<void>} share @returns {Promise<boolean>} */
function onNextTap(share) {
  toast({ message: t("The file is ready. Tap anywhere to save it.") });
  return new Promise((done) => {
    const take = (/** @type {Event} */ event) => {
      event.stopPropagation();
      done(
        share().then(
          () => true,
          () => false,
        ),
      );
    };
    addEventListener("click", take, { once: true, capture: true });
  });
}
