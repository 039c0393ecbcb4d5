import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { stringify } from "yaml";
import { within } from "../run/disk/root.ts";
import type { Profile } from "../run/profile.ts";
import { UsageError } from "../transform/diagnostic.ts";
import type { Verification } from "./report.ts";

/**
 * The profiles to render for: those that are `wanted` by name, or else the one that the flags describe,
 * or else all that the project file lists. What the flags say goes over a wanted profile.
 */
export function chooseProfiles(
  profiles: readonly Profile[],
  wanted: readonly string[],
  flags: Profile,
): readonly Profile[] {
  const given = Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined));
  if (wanted.length === 0) return Object.keys(given).length > 0 ? [given] : profiles;
  return wanted.map((name) => {
    const profile = profiles.find((each) => (each.name ?? each.minion) === name);
    if (profile) return { ...profile, ...given };
    const names = profiles.flatMap((each) => each.name ?? each.minion ?? []).join(", ") || "none";
    throw new UsageError(`.salt-codemod.yaml has no profile named ${name}. It has: ${names}`);
  });
}

/** A profile with another's data merged over its own. */
export function overlaid(base: Profile, over: Profile): Profile {
  const layers = (["grains", "pillar"] as const).flatMap((key) => {
    const all = [base[key] ?? [], over[key] ?? []].flat();
    return all.length > 0 ? [[key, all.length === 1 ? all[0] : all]] : [];
  });
  const assume = { ...base.assume };
  for (const [path, tests] of Object.entries(over.assume ?? {})) assume[path] = { ...assume[path], ...tests };
  return { ...base, ...over, ...Object.fromEntries(layers), ...(over.assume && { assume }) };
}

/** The `profiles` of a project file that reach what a verification did: the real ones, and then those it derived. */
export function suggestedProfiles(
  real: readonly Profile[],
  { profiles }: Verification,
  root: string,
): string {
  const [base = { minion: profiles[0]?.name }, ...others] = real;
  const derived = profiles.flatMap(({ name, derived: over }) =>
    over ? overlaid({ name, ...base }, { ...over, name }) : [],
  );
  const fromRoot = (_: unknown, value: unknown): unknown =>
    typeof value === "string" && isAbsolute(value) && existsSync(value)
      ? (within(root, value) ?? value)
      : value;
  return stringify({ profiles: [base, ...others, ...derived] }, fromRoot, {
    version: "1.1",
    aliasDuplicateObjects: false,
    lineWidth: 0,
  });
}
