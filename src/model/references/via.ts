// The ways in which a reference refers, besides the requisites.
import { isRequisiteKeyword, type RequisiteKeyword } from "../../salt/requisites.ts";

/** `mustResolve`: Salt fails where it names nothing. */
const WAYS = {
  extend: { noun: "extend", mustResolve: true },
  exclude: { noun: "exclude", mustResolve: false },
  include: { noun: "include", mustResolve: true },
  top: { noun: "top file entry", mustResolve: true },
  /** A Jinja `import`, `include` or the like. */
  load: { noun: "import", mustResolve: true },
  source: { noun: "source", mustResolve: true },
  /** Any other string with `salt://` in it. */
  url: { noun: "URL", mustResolve: false },
  /** A call such as `state.apply`. */
  invocation: { noun: "name", mustResolve: false },
  /** A call that lists what starts with a text, such as `cp.list_master`. */
  prefix: { noun: "prefix", mustResolve: false },
  reactor: { noun: "reactor", mustResolve: false },
  files_switch: { noun: "files_switch", mustResolve: false },
  /** A key of a state's return. */
  return: { noun: "key", mustResolve: false },
} as const;

export type Via = keyof typeof WAYS | RequisiteKeyword;

export const wayOf = (via: Via): { readonly noun: string; readonly mustResolve: boolean } =>
  isRequisiteKeyword(via) ? { noun: via, mustResolve: true } : WAYS[via];
