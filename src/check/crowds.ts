import { groupBy } from "../base/maps.ts";
import type { Finding } from "./finding.ts";

/** Past so many warnings of one kind, they are told as one, which names so many of the others. */
const MOST = { told: 3, named: 8 };

/** The findings, with each crowd of warnings told once. `whole` are the codes that were asked for by name. */
export function withCrowdsJoined(findings: readonly Finding[], whole: readonly string[] = []): Finding[] {
  const crowds = groupBy(
    findings.filter(({ inCrowd, code }) => inCrowd !== undefined && !whole.includes(code)),
    ({ code }) => code,
  );
  return findings.flatMap((finding) => {
    const crowd = (finding.inCrowd !== undefined && crowds.get(finding.code)) || [];
    if (crowd.length <= MOST.told) return finding;
    if (finding !== crowd[0]) return [];
    const names = [...new Set(crowd.slice(1).map(({ inCrowd }) => inCrowd))];
    const listed = [...names.slice(0, MOST.named), ...(names.length > MOST.named ? ["and so on"] : [])].join(
      ", ",
    );
    const more = `There are ${crowd.length - 1} more like it: ${listed}. \`check --select ${finding.code}\` lists each`;
    return { ...finding, message: `${finding.message}\n${more}` };
  });
}
