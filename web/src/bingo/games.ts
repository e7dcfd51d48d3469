export interface Game {
  name: string;
  balls: number;
  /** The cells that a pattern is drawn on. On a ticket these are its numbers. */
  rows: number;
  columns: number;
  /** How many balls stand side by side on the caller's board. */
  across: number;
}

const TICKETS: Game = { name: "90-ball tickets", balls: 90, rows: 3, columns: 5, across: 10 };
const SEVENTY_FIVE: Game = { name: "75-ball cards, 5 × 5", balls: 75, rows: 5, columns: 5, across: 15 };

export const GAMES = new Map<string, Game>([
  ["75", SEVENTY_FIVE],
  ["90", TICKETS],
  ["strips", { ...TICKETS, name: "90-ball strips of six" }],
  ["80", { name: "80-ball cards, 4 × 4", balls: 80, rows: 4, columns: 4, across: 10 }],
  ["30", { name: "30-ball cards, 3 × 3", balls: 30, rows: 3, columns: 3, across: 10 }],
]);

export function gameOf(id: string): Game {
  return GAMES.get(id) ?? SEVENTY_FIVE;
}

export function isTicket(game: Game): boolean {
  return game.rows !== game.columns;
}

/** The first game whose cards have so many rows, and are square or not as these are. */
export function gameWithCards([rows, columns]: [number, number]): string | undefined {
  return [...GAMES].find(([, game]) => game.rows === rows && isTicket(game) === (rows !== columns))?.[0];
}
