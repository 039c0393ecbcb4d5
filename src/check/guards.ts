import { type Code, isCode } from "./codes.ts";

const NEVER = /^(?:el)?if (?:[Ff]alse|0)$/;
const ASKS_RELEASE = /saltversion|salt_version|test\.version|sys\.(?:list_|state_)/i;
const ASKS_FILE =
  /\b(?:slsutil\.(?:file|dir|path)_exists|pillar\.file_exists|cp\.(?:list_|stat_file)|state\.sls_exists)/;

const GUARDS: Partial<Record<Code, readonly RegExp[]>> = {
  "unknown-function": [NEVER, ASKS_RELEASE],
  "unknown-argument": [NEVER, ASKS_RELEASE],
  "missing-argument": [ASKS_RELEASE],
  "unknown-filter": [NEVER, ASKS_RELEASE],
  "external-name": [NEVER, ASKS_RELEASE, ASKS_FILE],
  "missing-file": [ASKS_FILE],
  "missing-sls": [ASKS_FILE],
};

/** Whether a finding is under an `if` that asks first: which release this is, or whether a file exists. */
export function isGuarded(code: string, conditions: readonly string[]): boolean {
  const guards = isCode(code) ? GUARDS[code] : undefined;
  return (
    guards !== undefined && conditions.some((condition) => guards.some((guard) => guard.test(condition)))
  );
}
