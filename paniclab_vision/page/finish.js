// The photo finish: a round's landings, frame by frame.

import { dialog, once, open, telling } from "./dialogs.js";
import { $, button, field, html, named, svg, write } from "./dom.js";
import { get, getFile } from "./host.js";
import { seconds, word } from "./language.js";
import { distance } from "./stage.js";
import { change, state } from "./state.js";

/** @import { Board, Finish } from "./types.js" */

/** The width of the close view, in tile sides. */
const ZOOM = 5.5;
const image = svg("image", { preserveAspectRatio: "none" });
/** @type {Finish | undefined} */
let finish;
let requests = 0;

/** The first frame in which a hand that landed then is down. @param {number[]} times @param {number} time */
const frameAt = (times, time) => Math.min(times.filter((each) => each < time - 0.001).length, times.length - 1);

const showFrame = telling(async (/** @type {number} */ index) => {
  if (!finish) return;
  field("frame").value = String(index);
  const { roll, times, hands, answer, size } = finish;
  const at = Number(field("frame").value);
  const mine = ++requests;
  write("frame-time", seconds(times[at]));
  const file = await getFile(`finish/${roll}/${at}`);
  if (mine !== requests) return;
  URL.revokeObjectURL(image.getAttribute("href") ?? "");
  image.setAttribute("href", URL.createObjectURL(file));
  for (const [axis, name] of ["width", "height"].entries()) image.setAttribute(name, String(size[axis]));
  let box = [0, 0, ...size];
  if (answer && !field("replay-whole").checked) {
    const side = (ZOOM * distance(answer[0], answer[2])) / Math.SQRT2;
    const corner = [0, 1].map((axis) =>
      Math.max(Math.min((answer[0][axis] + answer[2][axis] - side) / 2, size[axis] - side), 0),
    );
    box = [...corner, side, side];
  }
  const text = box[3] / 20;
  const landed = hands.filter((hand) => frameAt(times, hand.seconds) <= at);
  const labels = landed.map(({ name, center: [x, y], position }, index) => {
    const line = landed.slice(0, index).filter((other) => other.position === position).length;
    const way = y < size[1] / 2 ? 1 : -1;
    return svg(
      "text",
      { x, y: y + way * text * (3.4 + 1.2 * line), "font-size": text, "stroke-width": text / 4 },
      name,
    );
  });
  $("replay-picture").setAttribute("viewBox", box.join(" "));
  $("replay-picture").replaceChildren(image, svg("polygon", { points: answer?.join(" ") }), ...labels);
});

/** @param {Finish} shown @param {Board | null | undefined} match */
function creditButtons({ result, roll }, match) {
  if (!result || !match) return [];
  /** @param {number[]} tokens @param {Node | string} label @param {boolean} isNow */
  const choice = (tokens, label, isNow) => {
    const onclick = () =>
      once("finish", async () => {
        await change("match/won", { match: match.id, round: result.round, roll, tokens, replace: result.over });
        dialog("replay").close();
      });
    return button({ class: !tokens.length && "quiet", "aria-pressed": String(isNow), onclick }, label);
  };
  return [
    html("span", {}, word("pointTo")),
    ...match.players.map(({ name, token }) => choice([token], named(name), result.won.includes(token))),
    choice([], word("nobodyShort"), result.over && !result.won.length && !result.close.length),
  ];
}

export const openFinish = telling(async (/** @type {string} */ roll) => {
  const { match, last_call: call } = state.view ?? {};
  const shown = /** @type {Finish} */ (await get(`finish/${roll}`));
  finish = shown;
  const { hands, times } = shown;
  const replays = [...(call?.replays ?? [])].reverse();
  $("replay-round").replaceChildren(
    ...replays.map(({ roll: value, round }, age) =>
      html(
        "option",
        { value, selected: value === roll },
        round ? word("round", { round }) : word(age ? "rollsAgo" : "lastRoll", { count: age }),
      ),
    ),
  );
  $("replay-hands").replaceChildren(
    ...hands.map(({ name, seconds: time, position, right }) =>
      html(
        "li",
        {},
        button(
          { class: !right && "quiet", onclick: () => showFrame(frameAt(times, time)) },
          named(name),
          html("span", {}, word(right ? "onAnswer" : "onWrong", { position })),
          named(seconds(time)),
        ),
      ),
    ),
  );
  const right = hands.filter((hand) => hand.right);
  const [first, second] = right.length > 1 ? right : hands;
  write(
    "replay-gap",
    second ? word("gap", { time: seconds(second.seconds - first.seconds) }) : hands.length ? "" : word("noHands"),
  );
  $("replay-credit").replaceChildren(...creditButtons(shown, match));
  field("frame").max = String(times.length - 1);
  await showFrame(hands.length ? frameAt(times, hands[0].seconds) : times.length - 1);
  open("replay");
  $("frame").focus();
});

/** @param {number} frames */
const stepping = (frames) => () => showFrame(Number(field("frame").value) + frames);

$("replay-open").onclick = () => openFinish(state.view?.last_call?.replays.slice(-1)[0].roll ?? "");
$("replay-round").onchange = () => openFinish(field("replay-round").value);
$("frame").oninput = stepping(0);
$("replay-whole").onchange = stepping(0);
$("earlier").onclick = stepping(-1);
$("later").onclick = stepping(1);
