import type { Place } from "salt-codemod/internal";

/** Why a state cannot be gated, and what to do about it. */
export class Obstacle extends Error {
  readonly at: Place;
  readonly code: string;

  constructor(at: Place, code: string, message: string) {
    super(message);
    this.at = at;
    this.code = code;
  }
}
