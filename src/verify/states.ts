import { addTo } from "../base/maps.ts";
import { isRequisiteKeyword } from "../salt/requisites.ts";
import type { Data, Delivery, Result } from "./run-driver.ts";

/** One call that Salt would make, after `extend`, `use`, the `_in` requisites and `names` took effect. */
export interface State {
  readonly id: string;
  readonly module: string;
  readonly function: string;
  /** The function under the ID itself, which an `extend` may have replaced. */
  readonly declared: string;
  readonly name: string;
  /** Whether it is one of a list of `names`. */
  readonly named: boolean;
  readonly sls: string;
  /** The SLS files through which it was included. Only 3008 records them, and matches `sls:` by them. */
  readonly includedFrom: readonly string[];
  readonly arguments: Data;
  readonly references: readonly Reference[];
  /** The keys that its SLS looked up. */
  readonly pillarReads: readonly string[];
  /** The files that its SLS read. */
  readonly files: readonly string[];
  readonly deliveries: readonly Delivery[];
}

/** One item of a requisite, as it is written. */
export interface Reference {
  readonly requisite: string;
  /** A state module, `sls` or `id`. It is absent from a bare item. */
  readonly module?: string;
  readonly target: string;
}

const INTERNAL = /^(__.*__|state|fun|order|name_order|prerequired)$/;

export const isMapping = (value: unknown): value is Data =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function leavesOf(value: unknown): unknown[] {
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(leavesOf) : [value];
}

export function statesOf(
  { chunks = [], pillarReads, files }: Result,
  deliveries: ReadonlyMap<string, Delivery>,
): State[] {
  const [reads, paths] = [new Map<string, string[]>(), new Map<string, string[]>()];
  for (const [sls, key] of pillarReads) addTo(reads, sls, key);
  for (const [sls, path] of files) addTo(paths, sls, path);
  return chunks.map((chunk) => {
    const entries = Object.entries(chunk).filter(([key]) => !INTERNAL.test(key));
    if ("__order__" in chunk) entries.push(["order", chunk.__order__]);
    return {
      id: String(chunk.__id__),
      module: String(chunk.state),
      function: `${chunk.state}.${chunk.fun}`,
      declared: `${chunk.state}.${chunk.__declared__}`,
      name: String(chunk.name),
      named: chunk.__named__ === true,
      sls: String(chunk.__sls__),
      includedFrom: (chunk.__sls_included_from__ as string[] | undefined) ?? [],
      arguments: Object.fromEntries(entries.filter(([key]) => !isRequisiteKeyword(key))),
      references: entries.flatMap(([key, value]) => (isRequisiteKeyword(key) ? references(key, value) : [])),
      pillarReads: reads.get(String(chunk.__sls__)) ?? [],
      files: paths.get(String(chunk.__sls__)) ?? [],
      deliveries: ((chunk.__deliveries__ ?? []) as string[]).flatMap((key) => deliveries.get(key) ?? []),
    };
  });
}

function references(requisite: string, items: unknown): Reference[] {
  return [items].flat().flatMap((item): Reference[] => {
    if (!isMapping(item)) return item === null ? [] : [{ requisite, target: String(item) }];
    return Object.entries(item)
      .filter(([, target]) => target !== null)
      .map(([key, target]) => ({ requisite, module: key.replace(/\..*/, ""), target: String(target) }));
  });
}
