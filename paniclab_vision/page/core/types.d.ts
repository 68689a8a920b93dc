// Written by `python -m scripts.page_types`.

export type Point = [number, number];
export interface View {
  state: "start" | "looking" | "waiting" | "rolled" | "shown" | "unsure" | "no-camera";
  message: string;
  notices: Array<string>;
  live: boolean;
  camera_away: string | null;
  photo: string | null;
  is_dispute: boolean;
  roll: string | null;
  last_roll: string | null;
  secret: boolean;
  table: TableView | null;
  verdict: VerdictView | null;
  hints: Array<string>;
  settings: SettingsView;
  match: Board | null;
  match_rules: MatchRules;
  stakes: string | null;
  is_lobby: boolean;
  rounds: Array<RoundView>;
  round: RoundView | null;
  undo: string | null;
  last_call: LastCall | null;
  replays: Array<Replay>;
  questions: Array<Question>;
  seats: Record<string, number>;
  strangers: Array<Stranger>;
  awaited: number | null;
  ready: ReadyView | null;
  awards: Array<Award>;
  learnt: number;
}
export interface Sheet {
  match: string | null;
  rounds: Array<RoundView>;
}
export interface Setup {
  live: boolean;
  lang: string;
  most_bytes: number;
  cards: Record<string, Record<string, string>>;
  dice: Record<string, Record<string, Array<string>>>;
  faces: Record<string, string>;
}
export interface Finish {
  roll: string;
  round: number | null;
  message: string | null;
  size: Point;
  side: number;
  answer: Array<Point> | null;
  times: Array<number>;
  hands: Array<HandView>;
}
export interface HistoryView {
  matches: Array<Board>;
  unopened: Array<Unopened>;
  evening: string | null;
  standings: Array<Tally>;
  players: Array<Form>;
}
export interface Regulars {
  players: Array<PlayerView>;
  last: Board | null;
}
export interface PracticeView {
  table: TableView;
  verdict: VerdictView;
  nudges: Array<string>;
}
export interface ReportView {
  contents: Array<string>;
  frames: number;
  is_corrected: boolean;
}
export interface TableView {
  deck: string;
  starts_at_lab: boolean;
  size: Point;
  card_side: number;
  mirrored: boolean;
  ring: Array<CardView>;
  faces: Record<string, string | null>;
  dice_at: Record<string, DieAt>;
  taken_out: Array<TakenOut>;
  corrected_dice: Array<string>;
  chosen_start: string | null;
}
export interface VerdictView {
  status: string;
  start: Pointer | null;
  answer: Pointer | null;
  steps: Array<StepView>;
  route: RouteView | null;
  why_not: Array<WhyNot>;
  hints: Array<string>;
  remove?: Array<number>;
  causes: Array<string>;
  doubts: Array<DoubtView>;
  summary: string;
  spoken: string;
  notes: Array<string>;
}
export interface SettingsView {
  timer: number;
  auto_score: boolean;
  screen_dice: boolean;
  hints_first: boolean;
  photo_rules: string | null;
}
export interface Board {
  schema: number;
  id: string;
  rules: string;
  by_deck: boolean;
  counts_penalties: boolean;
  target: number;
  round: number;
  players: Array<PlayerView>;
  winner: string | null;
  ring: Array<string | null> | null;
  lay_out_again: boolean;
  can_undo: boolean;
  can_redo: boolean;
  revision: number;
  removed: boolean;
  close_calls: Array<CloseCall>;
  unscored: Array<number>;
  message: string;
}
export interface MatchRules {
  races_by_hand: boolean;
  uses_chips: boolean;
  shares_wins: boolean;
}
export interface RoundView {
  round: number;
  over: boolean;
  won: Array<number>;
  wrong: Array<number>;
  proposed: Array<number>;
  close: Array<number>;
  mark: "unscored" | "asking" | "disputed" | "proposed" | null;
  message: string | null;
  seen: string | null;
  picture: string | null;
  replay: string | null;
}
export interface LastCall {
  roll: string;
  round: number | null;
  message: string | null;
  margin_s: number | null;
}
export interface Replay {
  roll: string;
  round: number | null;
}
export interface Question {
  kind: "seat" | "close" | "touched" | "penalty" | "same-roll";
  round: number;
  text: string;
  players: Array<number>;
  side: number | null;
  hour: number | null;
  position: number | null;
  replay: string | null;
}
export interface Stranger {
  side: number;
  hour: number;
}
export interface ReadyView {
  checks: Array<CheckView>;
  remedy: string | null;
  unseated: Array<number>;
}
export interface Award {
  player: number;
  title: string;
  reason: string;
}
export interface HandView {
  name: string;
  player: number | null;
  seconds: number;
  position: number;
  center: Point;
  hour: number | null;
  right: boolean;
}
export interface Unopened {
  id: string;
  error: string;
}
export interface Tally {
  name: string;
  matches: number;
  wins: number;
  points: number;
}
export interface Form {
  name: string;
  times: Array<number>;
  slip: string | null;
}
export interface PlayerView {
  name: string;
  token: number;
  score: number;
  out: boolean;
  target: number;
  no_fines: boolean;
  delay: number;
  seat: number | null;
  level: string | null;
}
export interface CardView {
  position: number;
  card: string | null;
  center: Point;
  corners: Array<Point>;
  reversed?: boolean | null;
  card_id: string;
  corrected: boolean;
  label_at: Point;
}
export interface DieAt {
  center: Point;
  size: number;
}
export interface TakenOut {
  card_id: string;
  corners: Array<Point>;
}
export interface Pointer {
  position: number;
  card: string | null;
  center: Point;
}
export interface StepView {
  position: number;
  move: string;
  amoeba: string | null;
  text: string;
  reason: string;
}
export interface RouteView {
  stops: Array<Point>;
  legs: Array<LegView>;
}
export interface WhyNot {
  position: number;
  reason: string;
  slips: Array<SlipView>;
}
export interface DoubtView {
  cause: string;
  position: number | null;
  die: string | null;
}
export interface CloseCall {
  round: number;
  tokens: Array<number>;
}
export interface CheckView {
  check: string;
  label: string;
  good: boolean | null;
}
export interface LegView {
  line: Array<Point>;
  arrowhead: Array<Point>;
  is_duct: boolean;
}
export interface SlipView {
  name: string;
  fork: number;
  route: RouteView;
}
export interface Taps {
  Win: { match?: string | null; round: number; players: Array<number> };
  Penalise: { match?: string | null; round: number; player: number; counts?: boolean };
  Claim: { match?: string | null; round: number; hour: number; player?: number | null };
  Readmit: { match?: string | null; hour: number };
  Relay: { match?: string | null; round?: number | null };
  Undo: { match?: string | null; revision?: number | null };
  Redo: { match?: string | null; revision?: number | null };
  NextRound: { match?: string | null; round?: number | null; roll?: string | null };
  Go: { match?: string | null };
  Seat: { match?: string | null; player: number; hour: number };
  AwaitHands: { match?: string | null; players?: Array<number> };
  Ready: Record<string, never>;
  Forget: Record<string, never>;
  Show: { roll?: string | null };
  Hint: { roll: string; hints?: number };
  Throw: { after?: string | null };
  Correct: { roll?: string | null; card_id?: string | null; die?: string | null; start?: boolean; value?: string | null };
  AnnouncePhoto: { file_bytes: number };
  WithdrawPhoto: { file_bytes: number };
  LayPhoto: { id: string; counts?: boolean };
  SameRoll: { roll: string; is_same: boolean };
}
