// What the built-in transforms import. The package does not export it, so using a name here promises nothing.
export { addTo, closure, groupBy, memoized, once } from "../base/maps.ts";
export { nearestNames } from "../base/suggest.ts";
export { dropUnused } from "../bulk/drop-unused.ts";
export { visitFiles } from "../bulk/files.ts";
export { checkLimits, isLimited, Limits, limitOptions, NO_LIMITS } from "../bulk/limits.ts";
export { asUsage, captureOption, compilePattern, visitMatches } from "../bulk/matches.ts";
export type { Proposal } from "../bulk/preview.ts";
export { preview } from "../bulk/preview.ts";
export { parseRegex, withTimeLimit } from "../bulk/regex.ts";
export { rewritesOf } from "../bulk/rewrites.ts";
export { brief, bulkOptions, checkBulkOptions, submit } from "../bulk/submit.ts";
export { problemWithCodes } from "../check/choice.ts";
export { withCrowdsJoined } from "../check/crowds.ts";
export { findMistakes, findRejections, isChosen } from "../check/index.ts";
export { armsTo } from "../document/context.ts";
export { lineageOf } from "../document/lineage.ts";
export { emptiedBlocks, joined, printedBy, printingMutates } from "../edit/emptied-blocks.ts";
export { eraseNodes } from "../edit/erase.ts";
export { replaceName } from "../edit/jinja.ts";
export { fitted, ownLines } from "../edit/lines.ts";
export { type Effect, type Operation, placement, refusal } from "../edit/operation.ts";
export { nestInPlace, replaceText } from "../edit/replace.ts";
export * from "../edit/scalar-text.ts";
export { parseValue } from "../edit/snippet.ts";
export { applySplices } from "../edit/splice.ts";
export { type Piece, sourceOf, withBracesEscaped } from "../edit/write-scalar.ts";
export { MUTATORS } from "../jinja/mutators.ts";
export { parseExpression, parseTemplate } from "../jinja/parse.ts";
export { isPlainName } from "../jinja/quote.ts";
export { Bindings, namesBoundBy } from "../jinja/scopes.ts";
export { firstEndingAfter, holds, locator, SourceError, spanAt, spansOver } from "../jinja/source.ts";
export { bodiesOf, namesIn } from "../jinja/walk.ts";
export { type GivenArgument, PRINTS_LINES } from "../model/arguments.ts";
export { loadsInContents } from "../model/contents.ts";
export { supplies } from "../model/custom-modules.ts";
export { allDaemonSettings, daemonConfigs } from "../model/daemon-settings.ts";
export { switchFinds, switchPlaceOf } from "../model/files-switch.ts";
export { partsOf } from "../model/fingerprint.ts";
export { type Format, formatOf, isImportedIntoScalar, printsBare, printsYaml } from "../model/formats.ts";
export { unknownFunction } from "../model/functions.ts";
export { argumentsSpelling, mayReferToId } from "../model/id-occurrences.ts";
export {
  globFinds,
  isClosed,
  isContinued,
  isFixed,
  isOnlyLoaded,
  namesSls,
  plainSlsName,
  relativeInclude,
  slsUses,
} from "../model/includes.ts";
export type { TreeIndex } from "../model/index.ts";
export { couldHold, holdsOnly, printedItemsLike } from "../model/items.ts";
export { joinedTextsIn } from "../model/joined-texts.ts";
export { contributionsTo, printerOfKey } from "../model/keys/contributions.ts";
export { type Datum, isAlwaysThere, lineOf } from "../model/keys/datum.ts";
export { entryAt } from "../model/keys/entry-at.ts";
export type { Store } from "../model/keys/holders.ts";
export type { Leftover } from "../model/keys/leftovers.ts";
export { lookUpOf } from "../model/keys/look-ups.ts";
export { definesKey, isKeyDefined, type KeySearch, searchKey } from "../model/keys/occurrences.ts";
export { DICT_METHODS, KEYED_BY_PATH } from "../model/keys/operations.ts";
export { parentUses } from "../model/keys/parents.ts";
export { pillarSettersOf } from "../model/keys/printed.ts";
export { keyReaders } from "../model/keys/readers.ts";
export type { KeyDoubt, KeyReference } from "../model/keys/references.ts";
export { isNested, rootsIn } from "../model/keys/roots.ts";
export { type Doubt, isWildcard, type Spot, searchKeys } from "../model/keys/search.ts";
export { isSaltSource } from "../model/layout-freedom.ts";
export { absoluteInclude, isRelativeLoad, locationOfUrl, locationsOf, slsNameAt } from "../model/location.ts";
export { mutationsIn, reachesPast } from "../model/mutations.ts";
export type { NameValue } from "../model/name-value.ts";
export { couldLocate, filesInFolders } from "../model/named-files.ts";
export { type ValueOf, valuesInEveryRender } from "../model/observed.ts";
export { dataLoadsIn } from "../model/pillar/data-loads.ts";
export { includesUnderKeys } from "../model/pillar/includes.ts";
export { entriesAt, otherKeyOf, pillarSources } from "../model/pillar/key-entries.ts";
export { overlapsKey } from "../model/pillar/key-paths.ts";
export { placesNamingKey } from "../model/pillar/named-keys.ts";
export { followPillarKey } from "../model/pillar/reads.ts";
export { readTop } from "../model/pillar/top-targets.ts";
export { computedArguments } from "../model/positions.ts";
export type { PrintedLines } from "../model/printed-lines.ts";
export { pythonUses } from "../model/python.ts";
export type { Load, Render } from "../model/render.ts";
export { requisitesOf } from "../model/requisites-of.ts";
export { BEFORE_SLS } from "../model/sls-occurrences.ts";
export { identityOf, isGlobUse, labelsOf, type StateIndex } from "../model/state-index.ts";
export { linksOf } from "../model/state-links.ts";
export { RedirectedRuns, type Stranded, unmetByInclude } from "../model/stranded.ts";
export { isDataValue } from "../model/surroundings.ts";
export { variablesOnlyFrom } from "../model/template-variables.ts";
export {
  isKnown,
  isWithin,
  knownText,
  type PartialString,
  patternOf,
  pieceAt,
  saysSomething,
  siteKey,
} from "../model/text.ts";
export { namedIn, neededBy } from "../model/unused/files.ts";
export { isWholeFile, unusedIn } from "../model/unused/index.ts";
export type { Unused } from "../model/unused/unused.ts";
export { UNUSED_KINDS } from "../model/unused/unused.ts";
export { isOnlyBase, type UrlChange, UrlReaders } from "../model/url-readers.ts";
export type { Shape, Value } from "../model/value.ts";
export { isSaltsArgument } from "../model/variables/givers.ts";
export { importMayHaveEffect, isOnlyImported } from "../model/variables/imports.ts";
export { clashesWith, isSaltsName, type VariableSymbol, variablesNamed } from "../model/variables/symbols.ts";
export type { Word } from "../model/variables/words.ts";
export { wholeCall } from "../model/whole-call.ts";
export { appendStates } from "../refactor/append-states.ts";
export * from "../refactor/argument-scalars.ts";
export { withComment } from "../refactor/comments.ts";
export { conditionProblem, isUnderCondition } from "../refactor/conditions.ts";
export { EntryMover } from "../refactor/entry-moves.ts";
export { excerptOf } from "../refactor/excerpt.ts";
export { editForFix } from "../refactor/fixes.ts";
export { formatLayout } from "../refactor/format/layout.ts";
export { requoteTag, spaceTag } from "../refactor/format/tags.ts";
export { addHeader, headerLines } from "../refactor/header.ts";
export { addImport } from "../refactor/imports.ts";
export { includeRemoval, itemOf } from "../refactor/include-removal.ts";
export { includeEdits, intentsOfSls } from "../refactor/includes.ts";
export * from "../refactor/key-edits.ts";
export { type KeyMove, keyMove, LookUpMover } from "../refactor/key-moves.ts";
export { isBorrowed, KeyEdits } from "../refactor/key-renames.ts";
export { isAccidentalComment } from "../refactor/layout.ts";
export { Refactoring } from "../refactor/refactoring.ts";
export { Relocation, readsOwnFolder, relocatedRewrite } from "../refactor/relocation.ts";
export { callAt, itemFinder } from "../refactor/requisite-items.ts";
export type { ReferenceRewrite } from "../refactor/rewrite.ts";
export { scalarAt } from "../refactor/spelling.ts";
export { eraseExactly, withoutNames } from "../refactor/unbind.ts";
export { aliasesOf, unaliased } from "../salt/anchors.ts";
export { default as extensions } from "../salt/data/extensions.json" with { type: "json" };
export { default as removed } from "../salt/data/removed.json" with { type: "json" };
export { default as signatures } from "../salt/data/signatures.json" with { type: "json" };
export { editAt, intendingFile } from "../salt/edit.ts";
export { GAP, overlap, widenGlob } from "../salt/globs.ts";
export { isSaltsKey } from "../salt/own-keys.ts";
export { foldersOf } from "../salt/paths.ts";
export { bracketed } from "../salt/patterns/fill.ts";
export { RELEASES } from "../salt/releases.ts";
export * from "../salt/requisites.ts";
export { isAlwaysVerified } from "../salt/requisites.ts";
export { plainScalarType } from "../salt/scalars.ts";
export { headerEnd } from "../salt/settings.ts";
export * from "../transform/api.ts";
export { couldCall, picks, unreadableNotes, unseenIn } from "../transform/selection.ts";
export * from "../transform/selector-options.ts";
export { unfollowedLinks } from "../transform/unread.ts";
export { kindsFrom, unusedNotes } from "../transform/unused.ts";
