// The shapes that the server sends of a campaign, as far as the lobby reads them.

type Sheet = { name?: string; side?: string; from?: string; [field: string]: unknown };

interface Listing {
  started: string;
  put_away: boolean;
  yours: boolean;
}

interface Character extends Pick<
  Fighter,
  "id" | "name" | "side" | "hp" | "max_hp" | "health" | "status" | "gauges"
> {
  rules: string;
  conditions: string[];
  sheet: Sheet | null;
  retired: boolean;
  busy: boolean;
  fight: string | null;
}

interface Roster {
  characters: Character[];
  can_undo: string | null;
  short_rests: boolean;
  words: import("../table/word-fields.js").Word[];
}

/** A change to the campaign. */
interface Act {
  at: string;
  lines: string[];
  warnings: string[];
}

interface Difference {
  character: string;
  name: string;
  fight: string;
  then: string[];
  now: string[];
}

interface Wound {
  fight: string;
  damage: number;
  other: string | null;
}

interface CharacterHistory {
  fights: {
    fight: string;
    title: string;
    started: string;
    result: string;
    hp: number | null;
    max_hp: number | null;
    falls: number;
  }[];
  best_blows: Wound[];
  worst_wounds: Wound[];
  luck: number | null;
  totals: FighterStats | null;
  acts: Act[];
}
