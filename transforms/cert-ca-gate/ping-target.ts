import { matchesGlob, type Place, type TransformContext } from "salt-codemod/internal";

/** A compound matcher. As a caller's key, which is a regex, it matches no minion. */
export const COMPOUND = /^[A-Z]@|\s(?:and|or)\s/;

/** Only a glob or a list can be matched here. */
export const isPlainTarget = (target: string): boolean => target.startsWith("L@") || !COMPOUND.test(target);

export function reaches(target: string, server: string | undefined): boolean {
  if (target === "*") return true;
  return (
    server !== undefined &&
    (target.startsWith("L@") ? target.slice(2).split(",").includes(server) : matchesGlob(target)(server))
  );
}

/** One `ca_server`, with the CAs that it may name. `undefined` stands for any that the tree does not show. */
export interface Server {
  readonly at: Place;
  readonly literal: string | undefined;
  readonly names: readonly (string | undefined)[];
}

/** Warns of each server that `--ping-target` is not seen to match. */
export function warnOfUnreached(
  servers: readonly Server[],
  { options: { pingTarget }, warn }: TransformContext<{ readonly pingTarget: string | undefined }>,
): void {
  if (pingTarget === undefined) return;
  const outcome = "A CA that it does not match never renews its certificates, and no run fails";
  if (!isPlainTarget(pingTarget)) {
    const message = `--ping-target ${pingTarget} could not be checked, since it is a compound matcher. ${outcome}`;
    warn({ path: "." }, "unchecked-ping-target", message);
    return;
  }
  for (const { at, names } of servers) {
    const unreached = names.filter((name) => !reaches(pingTarget, name));
    if (unreached.length === 0) continue;
    const known = unreached.filter((name) => name !== undefined);
    const doubt =
      known.length > 0
        ? `this ca_server can be ${known.join(" or ")}, which --ping-target ${pingTarget} does not match`
        : `Jinja prints this ca_server, so --ping-target ${pingTarget} could not be checked against it`;
    warn(at, "unchecked-ping-target", `${doubt}. ${outcome}`);
  }
}
