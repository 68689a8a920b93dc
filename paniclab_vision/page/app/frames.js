// Turn the camera's frames into bytes, in a worker of its own, while the engine reads the last one.

import { lineToEngine, serve } from "./calls.js";
import { drawn, jpegOf, level, rasterOf } from "./images.js";

const LONGEST_SIDE = 1920;
const REPLAY_SIDE = 640;
const [whole, small] = [new OffscreenCanvas(1, 1), new OffscreenCanvas(1, 1)];
/** The halving that the engine wants of every frame. */
let wanted = 2;
const line = lineToEngine().then((port) => {
  port.onmessage = ({ data }) => {
    wanted = data;
  };
  return port;
});

serve(self, {
  /** @param {ImageBitmap | VideoFrame} frame @param {number} camera @param {number} time @param {boolean} afterDrops */
  async take(frame, camera, time, afterDrops) {
    const engine = await line;
    const size = "displayWidth" in frame ? [frame.displayWidth, frame.displayHeight] : [frame.width, frame.height];
    const within = (/** @type {number} */ side) =>
      /** @type {[number, number]} */ (
        size.map((length) => Math.round(length * Math.min(side / Math.max(...size), 1)))
      );
    const raster = rasterOf(drawn(whole, frame, ...within(LONGEST_SIDE)));
    frame.close();
    raster.levels[wanted] = level(raster, wanted);
    engine.postMessage({ raster, camera, time, afterDrops }, [raster.rgba.buffer, raster.levels[wanted].buffer]);
    const jpeg = await jpegOf(drawn(small, whole, ...within(REPLAY_SIDE)).canvas, 0.8);
    engine.postMessage({ jpeg, camera, time }, [jpeg.buffer]);
  },
});
