import { prefilter } from "../salt/prefilter.ts";

/** @deprecated Use `prefilter`. */
export const clue: typeof prefilter = prefilter;
