// Short names for the API's types, which `make types` generates from the OpenAPI document, and the pages' own.

type Schemas = import("../../../build/api").components["schemas"];
type Paths = import("../../../build/api").paths;

/** What a route answers with, such as `Answer<"/v1/party">`. */
type Answer<Path extends keyof Paths, Method extends "get" | "post" = "get"> = Paths[Path][Method] extends {
  responses: { 200: { content: { "application/json": infer Body } } };
}
  ? Body
  : never;

type Seat = Answer<"/v1/me">;
type Role = Seat["role"];
type Listing = Answer<"/v1/fights">["fights"][number];
type Status = Answer<"/v1/fights/{id}">;
type Fighter = Status["fighters"][number];
type Prompt = Status["prompts"][number];
type Offer = Prompt["options"][number];
type Parameter = Offer["params"][number];
type Word = Answer<"/v1/fights/{id}/words">["words"][number];
type Preview = Answer<"/v1/fights/{id}/preview", "post">;
type Blow = Answer<"/v1/fights/{id}/blows">["blows"][number];
type Line = Blow["working"][number];
type StatBlock = Schemas["StatBlock"];
type Chip = Schemas["Chip"];
type Resource = Schemas["Resource"];
type Update = Schemas["Update"];
type Fault = Schemas["FieldFault"];

/** An entry's link in the hash chain, with the events that a witness checks. */
type Linked = Schemas["Link"];
type Happening = Linked["events"][number];
type Rolled = Extract<Happening, { type: "rolled" }>;

type Review = Answer<"/v1/fights/{id}/review">;
type Verification = Review["verification"];
type TurningPoints = Answer<"/v1/fights/{id}/turning-points">;
type Point = TurningPoints["points"][number];
type FighterStats = Answer<"/v1/fights/{id}/stats">["fighters"][number];

/** The part of a status that the table and the replay both show. */
type Scene = Pick<Status, "round" | "phase" | "winner" | "seconds" | "turn" | "order" | "waiting" | "fighters">;

/** How a board differs from the one before it. */
interface BoardChange {
  scene?: Partial<Scene>;
  struck?: { order?: string[]; waiting?: string[] };
  fighters?: Record<string, Partial<Fighter> | null>;
}

/** A command is put together from the server's descriptions, and the server checks it. */
type Command = { type: string; [field: string]: unknown };

type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>;

/** A page's content, and what to stop when it is left. */
interface View {
  element: HTMLElement;
  leave?: () => void;
  /** Offered each new address. It gives true if it has seen to that itself. */
  moved?: (address: URLSearchParams) => boolean;
}

/** The part of JSON Schema that forms are built from. */
interface Schema {
  title?: string;
  definitions?: Record<string, Schema>;
  /** The definition that its title names, which `linked` puts here. */
  whole?: Schema;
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

interface Navigator {
  /** Only Safari has it. */
  audioSession?: { type: string };
}
