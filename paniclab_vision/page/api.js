// Talking to the referee.

import { lang, word } from "./words.js";

/** Whether there is a camera, and the names of cards and faces. */
export const setup = {};

async function ask(method, path, query, body) {
  const parameters = new URLSearchParams();
  for (const [name, values] of Object.entries({ lang, ...query })) {
    for (const value of [values].flat()) if (value != null && value !== "") parameters.append(name, value);
  }
  const response = await fetch(`/api/${path}?${parameters}`, { method, body }).catch(() => {
    throw new Error(word("offline"));
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.message ?? word("offline"));
  return answer;
}

export const get = (path, query) => ask("GET", path, query);
export const post = (path, query, body) => ask("POST", path, query, body);
export const send = (path, fields) => post(path, {}, JSON.stringify(fields));
