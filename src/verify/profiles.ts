import type { Profile } from "../run/profile.ts";
import { UsageError } from "../transform/diagnostic.ts";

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
