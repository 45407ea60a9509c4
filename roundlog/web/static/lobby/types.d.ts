// Short names for the API's types of a campaign.

type Roster = Answer<"/v1/party">;
type Character = Roster["characters"][number];
type CharacterHistory = Answer<"/v1/party/{name}/history">;
type Act = CharacterHistory["acts"][number];
type Difference = Answer<"/v1/party/differences">["differences"][number];
type Proposal = Answer<"/v1/proposals">["proposals"][number];
type Game = Answer<"/v1/rules">["rules"][number];
type Rulebook = Omit<Answer<"/v1/rules/{name}">, "schema"> & { schema: Schema };
type Printed = Answer<"/v1/campaign/stat-block", "post">;

/** A sheet's fields are its rule system's. */
type Sheet = { name?: string; side?: string; from?: string; [field: string]: any };
type FightFile = { rules?: string; title?: string; party?: string[] | true; fighters?: Sheet[]; [field: string]: any };
type Plan = { id: string; saved: string; file: FightFile };

type Campaign = import("./campaign.js").Campaign;
