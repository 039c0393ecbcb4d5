export { argumentsSpelling, mayReferToId } from "../model/id-occurrences.ts";
export { namedIn, neededBy } from "../model/unused/files.ts";
export { isWholeFile, unusedIn } from "../model/unused/index.ts";
export { UNUSED_KINDS } from "../model/unused/unused.ts";
export { kindsFrom, unusedNotes } from "../transform/unused.ts";
