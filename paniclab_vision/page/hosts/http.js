// The session on a computer: plain requests there, and server-sent events back.

import { Trouble } from "../core/words.js";

const MOST_IN_FLIGHT = 3;
const LONGEST_SIDE = 1920;
const canvas = document.createElement("canvas");
/** @type {EventSource | undefined} */
let events;
let inFlight = 0;
let hasDropped = false;

/** @type {import("./host.js").Host} */
export const host = {
  stream: "api/live/stream",

  request: (method, path, query, body) =>
    fetch(`api/${path}?${new URLSearchParams(query)}`, { method, body }).catch(() => {
      throw new Trouble("The referee does not answer. Is it still running?");
    }),

  follow(lang, onView, onLost) {
    events?.close();
    events = new EventSource(`api/events?lang=${lang}`);
    events.onmessage = ({ data }) => onView(JSON.parse(data));
    events.onerror = () => onLost(new Trouble("The referee does not answer. Is it still running?"));
  },

  async sendFrame(video, camera, time) {
    if (inFlight >= MOST_IN_FLIGHT) {
      hasDropped = true;
      return null;
    }
    inFlight++;
    const query = { camera: String(camera), time: time.toFixed(4), dropped: String(hasDropped) };
    hasDropped = false;
    try {
      const scale = Math.min(LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight), 1);
      [canvas.width, canvas.height] = [video.videoWidth * scale, video.videoHeight * scale];
      canvas.getContext("2d", { alpha: false })?.drawImage(video, 0, 0, canvas.width, canvas.height);
      // toBlob waits for an idle moment, which a busy page seldom has.
      const text = atob(canvas.toDataURL("image/jpeg", 0.8).split(",")[1]);
      const bytes = new Uint8Array(text.length);
      for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
      const response = await fetch(`api/camera/frame?${new URLSearchParams(query)}`, {
        method: "POST",
        body: bytes,
        signal: AbortSignal.timeout?.(3000),
      });
      return response.status === 429 ? null : response;
    } catch {
      hasDropped = true;
      return null;
    } finally {
      inFlight--;
    }
  },
};
