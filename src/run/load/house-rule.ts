import { asUsage, compilePattern } from "../../bulk/matches.ts";
import { isCode } from "../../check/codes.ts";
import type { HouseRule } from "../../model/tree/settings.ts";
import type { Setting } from "./settings-file.ts";

/** One item of `check: rules:` in the project file. */
export function houseRule(setting: Setting): HouseRule {
  const entries = setting.entries(["name", "match", "capture", "message", "severity", "to"]);
  const required = (key: string): Setting => entries.get(key) ?? setting.fail(`a rule needs a \`${key}\``);
  const blaming = <T>(entry: Setting, parse: (text: string) => T): T => {
    const text = entry.text();
    try {
      return asUsage(() => parse(text));
    } catch (error) {
      return entry.blame(error);
    }
  };
  const captures = [...(entries.get("capture")?.entries() ?? [])].map(
    ([name, regex]) => `${name}=${regex.text()}`,
  );
  const pattern = blaming(required("match"), (text) => compilePattern(text, captures, "match"));
  const [name, severity, to] = ["name", "severity", "to"].map((key) => entries.get(key));
  if (name && (isCode(name.text()) || !/^\w[\w-]*$/.test(name.text())))
    name.fail("a rule's name has only letters, digits and dashes, and is not that of a built-in rule");
  if (severity && !["error", "warning"].includes(severity.text()))
    severity.fail("severity must be error or warning");
  if (to) blaming(to, (text) => pattern.template(text, "to"));
  return {
    name: name?.text() ?? "house-rule",
    pattern,
    message: required("message").text().trim(),
    severity: severity?.text() === "error" ? "error" : "warning",
    to: to?.text(),
  };
}
