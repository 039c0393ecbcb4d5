export { References } from "../salt/references/index.ts";
export { couldName, type Naming, phraseMatches, type StateNames } from "../salt/references/naming.ts";
export { fnmatch } from "../salt/references/patterns.ts";
export type { Phrase, Reference } from "../salt/references/phrase.ts";
export type { Requisite } from "../salt/references/requisites.ts";
