// Short names for the API's types of a campaign.

type Roster = Answer<"/v1/party">;
type Character = Roster["characters"][number];
type CharacterHistory = Answer<"/v1/party/{name}/history">;
type Wound = CharacterHistory["best_blows"][number];
type Act = CharacterHistory["acts"][number];
type Difference = Answer<"/v1/party/differences">["differences"][number];

/** A sheet's fields are its rule system's. */
type Sheet = { name?: string; side?: string; from?: string; [field: string]: unknown };
