// The shapes that the server sends, as far as the pages read them.

type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>;

type Role = "gm" | "player" | "spectator";
type Verdict = "uphold" | "reroll" | "correct" | "bonus" | "amend" | "insert" | "erase";
type Command = { type: string; [field: string]: unknown };

interface Fighter {
  id: string;
  name: string;
  side: string;
  hp: number | null;
  max_hp: number | null;
  health: "steady" | "wounded" | "badly wounded" | "down";
  status: "up" | "coma" | "stable" | "out" | "dead" | "left";
  temp_hp: number | null;
  trigger: string;
  conditions: {
    name: string;
    until_round?: number;
    until_turn?: string;
    turns?: number;
    hurt?: string;
    heal?: string;
    skip?: boolean;
  }[];
  modifiers: { name: string; purpose: string; plus?: number; steps?: number; dice?: string; tag?: string; during?: string }[];
  gauges: Record<string, number>;
  auto: boolean;
  always: string[];
  hidden: boolean;
  secret: boolean;
}

/** The part of a status that the table and the replay both show. */
interface Scene {
  round: number;
  phase: string;
  winner: string | null;
  seconds: number | null;
  turn: string | null;
  order: string[];
  waiting: string[];
  fighters: Fighter[];
}

interface Status extends Scene {
  fight: string;
  title: string;
  rules: string;
  entry: number;
  prompts: Prompt[];
  out_of_turn: Prompt[];
  lists: Record<string, string[]>;
  disputes: Disputed[];
  carrying: boolean;
  can_undo: boolean;
  can_redo: boolean;
  sealed: string[];
}

interface Prompt {
  id: string;
  fighter: string;
  kind: "decision" | "roll";
  purpose: string;
  context: string;
  options: Offer[];
  dice: number[];
  question: string;
}

interface Offer {
  name: string;
  params: Parameter[];
}

interface Parameter {
  name: string;
  kind: "fighter" | "fighters" | "choice" | "number" | "text" | "flag";
  required: boolean;
  among?: string;
  without?: string[];
  values?: string[];
  default?: string;
  min?: number;
  max?: number;
  not_with?: Record<string, string[]>;
}

interface Line {
  kind: string;
  text: string;
  roll: number | null;
  blow: string | null;
}

interface Blow {
  id: string;
  kind: string;
  round: number;
  actor: string | null;
  targets: string[];
  option: string;
  text: string;
  title: string;
  working: Line[];
  rolls: number[];
  changes: Preview["changes"];
  entries: number[];
  done: boolean;
  where: string | null;
  before: number | null;
}

interface Rolled {
  type: "rolled";
  roll: number;
  fighter: string;
  purpose: string;
  notation: string;
  dice: number[];
  faces: number[];
  further?: number[];
  source: "engine" | "table" | "gm";
  carried?: boolean;
  kept?: number[];
}

interface Disputed {
  type: "disputed";
  roll: number;
  fighter: string;
  by: string;
  reason: string;
  wants?: Command;
}

type Happening =
  | Rolled
  | Disputed
  | { type: "ruled"; roll: number; verdict: Verdict; voided?: number[] }
  | { type: "undone" | "redone"; to: number; voided?: number[]; restored?: number[]; lifted?: number[]; reinstated?: number[] }
  | { type: "epoch_opened"; commitment: string; algorithm: string; seeded?: boolean }
  | { type: "dice_cut"; words: string }
  | { type: "secret_revealed"; commitment: string; secret: string }
  | { type: "dropped"; inputs: Happening[] };

interface Entry {
  seq: number;
  at: string;
  by: string;
  onto: number | null;
  head: number;
  lines: Line[];
  blows: Blow[];
  gone: string[];
  events: Happening[];
}

/** An entry as the server sends it, with its link in the hash chain. */
interface Linked extends Entry {
  digest: string;
  hash: string;
}

/** What is wrong with one field of a file. */
interface Fault {
  path: (string | number)[];
  message: string;
}

/** How a board differs from the one before it. */
interface BoardChange {
  scene?: Partial<Scene>;
  struck?: { order?: string[]; waiting?: string[] };
  fighters?: Record<string, Partial<Fighter> | null>;
}

interface Preview {
  status: Status;
  changes: {
    fighter: string | null;
    what: string;
    before: string | number | null;
    after: string | number | null;
  }[];
  voided: number[];
  dropped: string[];
  unsettled: string[];
  narration: string[];
}

interface FighterStats {
  name: string;
  side: string;
  damage_dealt: number;
  damage_taken: number | null;
  attacks: number;
  hits: number;
  defences: number;
  stopped: number;
  void_rolls: number;
  partial: string[];
  dice: { sides: number; count: number; mean: number }[];
}

interface Point {
  step: number;
  blow: string;
  entry: number;
  chances: Record<string, number>;
  margin: number;
}

interface TurningPoints {
  sides: string[];
  points: Point[];
  swings: {
    step: number;
    blow: string;
    side: string;
    before: number;
    after: number;
    lines: Line[];
  }[];
  note: string;
  settled: boolean;
}

interface Review {
  fight: string;
  title: string;
  campaign: string;
  rules: string;
  view: Role;
  steps: (Entry & BoardChange)[];
  blows: ({ blow: string } & BoardChange)[];
  stats: { fighters: FighterStats[] } | null;
  verification: Verification;
  odds: TurningPoints | null;
}

interface Seat {
  name: string;
  role: Role;
  plays: string[];
  campaign: string;
}

interface Listing {
  id: string;
  title: string;
  rules: string;
  entry: number;
  round: number;
  phase: string;
  winner: string | null;
}

/** The part of JSON Schema that forms are built from. */
interface Schema {
  type?: string | string[];
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  else?: Schema;
  enum?: (string | number)[];
  const?: unknown;
  default?: unknown;
  examples?: unknown[];
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
}

/** A page's content, and what to stop when it is left. */
interface View {
  element: HTMLElement;
  leave?: () => void;
}

interface Verification {
  ok: boolean;
  faults: { entry: number | null; message: string; detail: string }[];
  fights: { entries: number; rolls: number; replayed: boolean; unchecked: { message: string }[] }[];
}
