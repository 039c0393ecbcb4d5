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
export { findMistakes, findRejections, isChosen } from "../check/index.ts";
export { withWarningsGrouped } from "../check/warning-groups.ts";
export { armsTo, type Context } from "../document/context.ts";
export { lineageOf } from "../document/lineage.ts";
export { maySkip } from "../document/loop-control.ts";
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
export { DICT_METHODS } from "../jinja/access.ts";
export { MUTATORS } from "../jinja/mutators.ts";
export { parseExpression, parseTemplate } from "../jinja/parse.ts";
export { isPlainName } from "../jinja/quote.ts";
export { Bindings, namesBoundBy } from "../jinja/scopes.ts";
export { firstEndingAfter, holds, locator, SourceError, spanAt, spansOver } from "../jinja/source.ts";
export { bodiesOf, namesIn } from "../jinja/walk.ts";
export { contributionsTo, printerOfKey } from "../model/keys/contributions.ts";
export { displacedDefaults, type KeyMove } from "../model/keys/displaced.ts";
export { entryAt } from "../model/keys/entry-at.ts";
export type { Store } from "../model/keys/holders.ts";
export { lookUpOf } from "../model/keys/look-ups.ts";
export { definesKey, isKeyDefined, type KeySearch, searchKey } from "../model/keys/occurrences.ts";
export { KEYED_BY_PATH } from "../model/keys/operations.ts";
export { parentUses } from "../model/keys/parents.ts";
export { pillarSettersOf } from "../model/keys/printed.ts";
export { keyReaders } from "../model/keys/readers.ts";
export type { KeyDoubt, KeyReference } from "../model/keys/references.ts";
export { isNested, rootsIn } from "../model/keys/roots.ts";
export { type Doubt, isWildcard, type PathMatch, searchKeys } from "../model/keys/search.ts";
export type { UntracedMention } from "../model/keys/untraced-mentions.ts";
export { isAlwaysThere, lineOf, type WrittenValue } from "../model/keys/written-values.ts";
export { argumentsSpelling, mayReferToId } from "../model/occurrences/id-occurrences.ts";
export { basesOf, isFromSetting } from "../model/occurrences/mentions.ts";
export { BEFORE_SLS } from "../model/occurrences/sls-occurrences.ts";
export { dataLoadsIn } from "../model/pillar/data-loads.ts";
export { includesUnderKeys } from "../model/pillar/includes.ts";
export { entriesAt, otherKeyOf, pillarSources } from "../model/pillar/key-entries.ts";
export { overlapsKey } from "../model/pillar/key-paths.ts";
export { placesNamingKey } from "../model/pillar/named-keys.ts";
export { followPillarKey } from "../model/pillar/reads.ts";
export { readTop } from "../model/pillar/top-targets.ts";
export { joinedTextsIn } from "../model/readers/joined-texts.ts";
export { isSaltSource, isTakenAsWritten } from "../model/readers/layout-freedom.ts";
export { mutationsIn, reachesPast } from "../model/readers/mutations.ts";
export { isPrivateMapping } from "../model/readers/private-mappings.ts";
export { isRepeatable } from "../model/readers/repeatable.ts";
export { isOnlyBase, type UrlChange, UrlReaders } from "../model/readers/url-readers.ts";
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
} from "../model/references/includes.ts";
export { couldLocate, filesInFolders } from "../model/references/named-files.ts";
export { isOrchestration, isReaction } from "../model/references/purposes.ts";
export { switchFinds, switchPlaceOf } from "../model/render/files-switch.ts";
export { type ValueOf, valuesInEveryRender } from "../model/render/observed.ts";
export type { Load, Render } from "../model/render/render.ts";
export { RedirectedRuns, type UnmetRequisite, unmetByInclude } from "../model/runs/unmet-requisites.ts";
export { type Amendment, amendmentsBy, isMissed } from "../model/states/amendments.ts";
export { type GivenArgument, PRINTS_LINES } from "../model/states/arguments.ts";
export { loadsInContents } from "../model/states/contents.ts";
export { couldHold, holdsOnly, printedItemsLike } from "../model/states/items.ts";
export { computedArguments } from "../model/states/positions.ts";
export type { PrintedLines } from "../model/states/printed-lines.ts";
export { requisitesOf } from "../model/states/requisites-of.ts";
export { identityOf, isGlobUse, labelsOf, type StateIndex } from "../model/states/state-index.ts";
export { linksOf } from "../model/states/state-links.ts";
export { branchesOf } from "../model/states/sure-targets.ts";
export { isDataValue } from "../model/states/surroundings.ts";
export { CONTEXT_ARGUMENTS, variablesOnlyFrom } from "../model/states/template-variables.ts";
export { wholeCall } from "../model/states/whole-call.ts";
export { supplies } from "../model/tree/custom-modules.ts";
export { allDaemonSettings, daemonConfigs } from "../model/tree/daemon-settings.ts";
export {
  type Format,
  formatOf,
  isImportedIntoScalar,
  printsBare,
  printsYaml,
} from "../model/tree/formats.ts";
export { unknownFunction } from "../model/tree/functions.ts";
export {
  absoluteInclude,
  isRelativeLoad,
  locationOfUrl,
  locationsOf,
  slsNameAt,
} from "../model/tree/location.ts";
export { pythonUses } from "../model/tree/python.ts";
export type { TreeIndex } from "../model/tree-index.ts";
export { namedIn, neededBy } from "../model/unused/files.ts";
export { isWholeFile, unusedIn } from "../model/unused/index.ts";
export type { Unused } from "../model/unused/unused.ts";
export { UNUSED_KINDS } from "../model/unused/unused.ts";
export { partsOf } from "../model/values/fingerprint.ts";
export type { NameValue } from "../model/values/name-value.ts";
export {
  isKnown,
  isWithin,
  knownText,
  type PartialString,
  patternOf,
  pieceAt,
  saysSomething,
  siteKey,
} from "../model/values/text.ts";
export type { Shape, Value } from "../model/values/value.ts";
export { isSaltsArgument } from "../model/variables/context-providers.ts";
export { importMayHaveEffect, isOnlyImported } from "../model/variables/imports.ts";
export { clashesWith, isSaltsName, type VariableSymbol, variablesNamed } from "../model/variables/symbols.ts";
export type { NameOccurrence } from "../model/variables/words.ts";
export { appendStates } from "../refactor/append-states.ts";
export * from "../refactor/argument-scalars.ts";
export { withComment } from "../refactor/comments.ts";
export {
  conditionProblem,
  isUnderCondition,
  variableDiffering,
  variableDifferingAround,
} from "../refactor/conditions.ts";
export { EntryMover } from "../refactor/entry-moves.ts";
export { editForFix } from "../refactor/fixes.ts";
export { formatLayout } from "../refactor/format/layout.ts";
export { requoteTag, spaceTag } from "../refactor/format/tags.ts";
export { addHeader, headerLines } from "../refactor/header.ts";
export { addImport } from "../refactor/imports.ts";
export { includeRemoval, itemOf } from "../refactor/include-removal.ts";
export { includeEdits, intentsOfSls } from "../refactor/includes.ts";
export * from "../refactor/key-edits.ts";
export { keyMove, LookUpMover } from "../refactor/key-moves.ts";
export { BUILT_NAME, isBorrowed, KeyEdits } from "../refactor/key-renames.ts";
export { isAccidentalComment } from "../refactor/layout.ts";
export { excerptOf } from "../refactor/moved-text.ts";
export { Refactoring } from "../refactor/refactoring.ts";
export { Relocation, readsOwnFolder, relocatedRewrite } from "../refactor/relocation.ts";
export { callAt, itemFinder } from "../refactor/requisite-items.ts";
export type { ReferenceRewrite } from "../refactor/rewrite.ts";
export { scalarAt } from "../refactor/spelling.ts";
export { eraseExactly, withoutNames } from "../refactor/unbind.ts";
export { warnOfWrittenOut } from "../refactor/write-out.ts";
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
export { couldCall, picks } from "../transform/selection.ts";
export * from "../transform/selector-options.ts";
export { unfollowedLinks } from "../transform/unread.ts";
export { unreadableNotes, unseenIn } from "../transform/unseen-notes.ts";
export { kindsFrom, unusedNotes } from "../transform/unused.ts";
