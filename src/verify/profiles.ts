import type { Profile } from "../run/profile.ts";
import { UsageError } from "../transform/diagnostic.ts";
import { isMapping } from "./states.ts";

export const DATA_KEYS = ["grains", "pillar", "mocks", "config"] as const;
const TEXT_KEYS = ["name", "minion"];

/**
 * The profiles to render for: those that are `wanted` by name, or else the one that the flags describe,
 * or else all that the project file lists. What the flags say goes over a wanted profile.
 */
export function chooseProfiles(listed: unknown, wanted: readonly string[], flags: Profile): Profile[] {
  const profiles = checked(listed ?? []);
  const given = Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined));
  if (wanted.length === 0) return Object.keys(given).length > 0 ? [given] : profiles;
  return wanted.map((name) => {
    const profile = profiles.find((each) => (each.name ?? each.minion) === name);
    if (profile) return { ...profile, ...given };
    const names = profiles.flatMap((each) => each.name ?? each.minion ?? []).join(", ") || "none";
    throw new UsageError(`.salt-codemod.yaml has no profile named ${name}. It has: ${names}`);
  });
}

function checked(listed: unknown): Profile[] {
  if (!Array.isArray(listed) || !listed.every(isMapping))
    throw new UsageError(".salt-codemod.yaml: profiles must be a list of mappings, such as `- minion: web1`");
  for (const [index, profile] of listed.entries()) {
    for (const [key, value] of Object.entries(profile)) {
      const problem = problemWith(key, value);
      if (problem) throw new UsageError(`.salt-codemod.yaml: in profile ${index + 1}, ${key} ${problem}`);
    }
  }
  return listed;
}

function problemWith(key: string, value: unknown): string | undefined {
  if (TEXT_KEYS.includes(key)) return typeof value === "string" ? undefined : "must be text";
  if (!DATA_KEYS.some((each) => each === key)) return `is none of ${[...TEXT_KEYS, ...DATA_KEYS].join(", ")}`;
  return typeof value === "string" || isMapping(value) ? undefined : "must be a mapping or a file's path";
}
