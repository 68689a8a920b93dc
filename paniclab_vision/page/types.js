// The shapes of what the referee sends. Nothing here runs.

/**
 * @typedef {[number, number]} Point
 * @typedef {"en" | "fa"} Lang
 * @typedef {{position: number, card: string | null, center: Point, corners: Point[], reversed?: boolean | null,
 *   tag?: string, corrected?: boolean}} Entry
 * @typedef {{deck: string, rules: string, size: Point, mirrored: boolean, ring: Entry[], dice: Record<string, any>,
 *   dice_at: Record<string, {center: Point, size: number}>, taken_out?: {tag: string, corners: Point[]}[],
 *   corrected_dice?: string[], chosen_start?: string | null}} Table
 * @typedef {{position: number, move: string, amoeba: string | null, text: string, reason: string}} Step
 * @typedef {Table & {status: string, start: Entry | null, answer: Entry | null, steps: Step[], summary: string,
 *   notes: string[], causes: string[], hints: string[], remove?: number[],
 *   why_not: {position: number, reason: string, slip: string | null}[],
 *   doubts: {cause: string, position: number | null, die: string | null}[]}} Verdict
 * @typedef {{name: string, token: number, score: number, out: boolean, target: number, no_fines: boolean,
 *   delay: number, seat: number | null}} Player
 * @typedef {{id: string, rules: string, target: number, round: number, players: Player[], winner: string | null,
 *   can_undo: boolean, can_redo: boolean, revision: number, message: string, error?: string,
 *   close_calls: {round: number, tokens: number[]}[]}} Board
 * @typedef {{round: number, over: boolean, won: number[], wrong: number[], close: number[], message: string | null}} Result
 * @typedef {{roll: string, result: Result | null, message: string | null}} Call
 * @typedef {{timer: number, auto_score: boolean, screen_dice: boolean, hints_first: boolean}} Settings
 * @typedef {{state: string, message: string, notices: string[], roll: string | null, last_roll: string | null,
 *   secret: boolean, table: Table | null, verdict: Verdict | null, hints: string[], live: boolean, photo: string | null,
 *   settings: Settings, match: Board | null, match_error: string | null,
 *   scoring: (Result & {roll: string | null}) | null,
 *   last_call: (Call & {replays: {roll: string, round: number | null}[]}) | null,
 *   seat_questions: {hour: number, roll: string, round: number}[], seats: Record<string, number>}} View
 * @typedef {Call & {size: Point, answer: Point[] | null, times: number[],
 *   hands: {name: string, seconds: number, position: number, center: Point, right: boolean}[]}} Finish
 * @typedef {{lang: Lang, most_bytes: number, cards: Record<string, Record<string, string>>,
 *   dice: Record<string, Record<string, string[]>>, faces: Record<string, string>, phones?: boolean, reports?: boolean}} Setup
 * @typedef {Record<string, string | number | boolean | null | undefined>} Query
 */

/**
 * The way to the session: over HTTP, or into a worker.
 * @typedef {object} Host
 * @property {(method: string, path: string, query: Record<string, string>, body?: Blob | string) => Promise<Response>} request
 * @property {(lang: Lang, onView: (view: View) => void, onLost: (trouble: Error) => void) => void} follow
 * @property {(video: HTMLVideoElement, camera: number, time: number) => Promise<Response | null>} sendFrame
 *   Null if the frame was dropped.
 * @property {string | null} stream The live picture of another device's camera.
 */

export {};
