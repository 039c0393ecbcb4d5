import { groupBy } from "../base/maps.ts";
import type { Finding } from "./finding.ts";

/** Past so many warnings of one kind, they are told as one, which names so many of the others. */
const MOST = { told: 3, named: 8 };

/** The findings, with each group of warnings told once. `whole` are the codes that were asked for by name. */
export function withWarningsGrouped(findings: readonly Finding[], whole: readonly string[] = []): Finding[] {
  const groups = groupBy(
    findings.filter(({ nameInGroup, code }) => nameInGroup !== undefined && !whole.includes(code)),
    ({ code }) => code,
  );
  return findings.flatMap((finding) => {
    const group = (finding.nameInGroup !== undefined && groups.get(finding.code)) || [];
    if (group.length <= MOST.told) return finding;
    if (finding !== group[0]) return [];
    const names = [...new Set(group.slice(1).map(({ nameInGroup }) => nameInGroup))];
    const listed = [...names.slice(0, MOST.named), ...(names.length > MOST.named ? ["and so on"] : [])].join(
      ", ",
    );
    const more = `There are ${group.length - 1} more like it: ${listed}. \`check --select ${finding.code}\` lists each`;
    return { ...finding, message: `${finding.message}\n${more}` };
  });
}
