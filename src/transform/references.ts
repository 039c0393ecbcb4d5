export { References } from "../salt/references/index.ts";
export { type Mention, mentionsOf } from "../salt/references/mentions.ts";
export { couldName, type Naming, phraseMatches, type StateNames } from "../salt/references/naming.ts";
export { couldMatch, fnmatch, isGlob } from "../salt/references/patterns.ts";
export type { Phrase, Reference } from "../salt/references/phrase.ts";
export type { Requisite } from "../salt/references/requisites.ts";
export { rewrite, type Wish } from "../salt/references/rewrite.ts";
