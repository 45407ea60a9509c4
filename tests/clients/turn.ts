// Checked against the types that `openapi-typescript` generates.
import type { components, operations } from "./roundlog";

type Schemas = components["schemas"];
type Order = operations["send_command"]["requestBody"]["content"]["application/json"];
type FightFile = Extract<operations["start_fight"]["requestBody"]["content"], object>["application/json"];

export const file: FightFile = { rules: "nemisis", fighters: [{ name: "Mara", side: "crew", hp: 10 }] };

export const orders: Order[] = [
  { line: "Mara: punch Thug" },
  { id: "a1", command: { type: "answer", fighter: "mara", option: "punch", values: { foe: "thug" } } },
  { id: "a2", type: "roll", fighter: "mara", faces: [15] },
  { command: { type: "undo" } },
];

// @ts-expect-error: an answer needs its option
export const short: Order = { command: { type: "answer", fighter: "mara" } };

export function myTurn(entry: Schemas["CampaignEntry"]): string[] {
  return (entry.status?.prompts ?? []).map((prompt) => `${entry.fight}: ${prompt.fighter}, ${prompt.purpose}`);
}

export function totals(outcome: Schemas["Outcome"]): (number | null)[] {
  return outcome.events.flatMap((event) => (event.type === "rolled" ? [event.total] : []));
}
