// The session on a computer. Every request is short: the page keeps asking for what is new.

import { Trouble } from "../core/words.js";
import { checked } from "./host.js";

/** Faster than a player notices, and cheap: an answer with no news is empty. */
const VIEW_EVERY_MS = 120;
const PICTURE_EVERY_MS = 50;
/** A request that a sleeping phone has lost never ends by itself. */
const PATIENCE_MS = 4000;
/** One lost request is no news on Wi-Fi. */
const FAILURES_TO_TELL = 2;
/** A browser has six connections, and taps need some of them. */
const MOST_FRAMES_IN_FLIGHT = 3;
const LONGEST_SIDE_PIXELS = 1920;
const NO_CONTENT = 204;
const TOO_MANY_REQUESTS = 429;
const NO_ANSWER = new Trouble("The referee does not answer. Is it still running?");

/** Asks for one thing again and again, and hands on each new version of it. */
class Poll {
  known = "";
  failures = 0;
  isOn = true;
  /** Ends the request or the wait that is under way. */
  turn = new AbortController();

  /**
   * @param {string} path @param {Record<string, string>} query @param {number} everyMs
   * @param {(body: Blob, isCurrent: () => boolean) => Promise<unknown>} onNews
   * @param {(trouble: Error) => void} onLost
   */
  constructor(path, query, everyMs, onNews, onLost) {
    this.address = () => `api/${path}?${new URLSearchParams({ ...query, known: this.known })}`;
    this.everyMs = everyMs;
    this.onNews = onNews;
    this.onLost = onLost;
    this.run();
  }

  /** Forget what is known and what is on its way, and ask at once. */
  restart() {
    this.known = "";
    this.turn.abort();
  }

  stop() {
    this.isOn = false;
    this.turn.abort();
  }

  async run() {
    while (this.isOn) {
      this.turn = new AbortController();
      const { signal } = this.turn;
      await this.ask(signal);
      if (signal.aborted) continue;
      await new Promise((done) => {
        signal.addEventListener("abort", done);
        setTimeout(done, this.failures < FAILURES_TO_TELL ? this.everyMs : 4 * this.everyMs);
      });
    }
  }

  /** @param {AbortSignal} turn */
  async ask(turn) {
    const request = new AbortController();
    const timer = setTimeout(() => request.abort(), PATIENCE_MS);
    turn.addEventListener("abort", () => request.abort());
    try {
      const response = await checked(await fetch(this.address(), { signal: request.signal }));
      const body = response.status === NO_CONTENT ? null : await response.blob();
      this.failures = 0;
      if (!body || turn.aborted) return;
      this.known = response.headers.get("ETag") ?? "";
      // A fault in painting is the page's own, and must not pass for a lost referee.
      await this.onNews(body, () => !turn.aborted).catch(reportError);
    } catch (error) {
      if (turn.aborted) return;
      this.known = "";
      if (++this.failures >= FAILURES_TO_TELL) this.onLost(error instanceof Trouble ? error : NO_ANSWER);
    } finally {
      clearTimeout(timer);
    }
  }
}

const canvas = document.createElement("canvas");
/** @type {Poll | undefined} */
let views;
let framesInFlight = 0;
let hasDropped = false;

/** @param {HTMLVideoElement} video */
function jpegOf(video) {
  const scale = Math.min(LONGEST_SIDE_PIXELS / Math.max(video.videoWidth, video.videoHeight), 1);
  [canvas.width, canvas.height] = [video.videoWidth * scale, video.videoHeight * scale];
  canvas.getContext("2d", { alpha: false })?.drawImage(video, 0, 0, canvas.width, canvas.height);
  // toBlob waits for an idle moment, which a busy page seldom has.
  const text = atob(canvas.toDataURL("image/jpeg", 0.8).split(",")[1]);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

// The score may have moved on while the screen was locked.
document.addEventListener("visibilitychange", () => views?.restart());

/** @type {import("./host.js").Host} */
export const host = {
  async request(method, path, query, body) {
    const response = await fetch(`api/${path}?${new URLSearchParams(query)}`, { method, body }).catch(() => {
      throw NO_ANSWER;
    });
    // A view from before a tap must not be painted after it.
    if (method === "POST") views?.restart();
    return response;
  },

  follow(lang, onView, onLost) {
    views?.stop();
    /** @param {Blob} body @param {() => boolean} isCurrent */
    const take = async (body, isCurrent) => {
      const view = JSON.parse(await body.text());
      dispatchEvent(new Event("paniclab-loaded"));
      if (isCurrent()) onView(view);
    };
    views = new Poll("screen/view", { lang }, VIEW_EVERY_MS, take, onLost);
  },

  followPicture(onPicture) {
    const pictures = new Poll("screen/picture", {}, PICTURE_EVERY_MS, onPicture, () => {});
    return () => pictures.stop();
  },

  async sendFrame(video, camera, time) {
    if (framesInFlight >= MOST_FRAMES_IN_FLIGHT) {
      hasDropped = true;
      return null;
    }
    framesInFlight++;
    const query = { camera: String(camera), time: time.toFixed(4), dropped: String(hasDropped) };
    hasDropped = false;
    try {
      const response = await fetch(`api/camera/frame?${new URLSearchParams(query)}`, {
        method: "POST",
        body: jpegOf(video),
        signal: AbortSignal.timeout?.(PATIENCE_MS),
      });
      return response.status === TOO_MANY_REQUESTS ? null : response;
    } catch {
      hasDropped = true;
      return null;
    } finally {
      framesInFlight--;
    }
  },
};
