import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { TreeSettings } from "../model/tree/settings.ts";
import { printableJson } from "../report/words.ts";
import { findRoot } from "../run/disk/root.ts";
import type { Plan } from "../run/plan.ts";
import type { Profile } from "../run/profile.ts";
import type { FileStore } from "../run/store.ts";
import { UsageError } from "../transform/diagnostic.ts";
import type { Verification } from "../verify/report.ts";
import type { VerifyOptions } from "../verify/verify.ts";
import { EXIT } from "./exit.ts";
import { addRootOptions, formatOption, repeated, type TreeFlags } from "./options.ts";
import { print, styleFor, tell } from "./terminal.ts";

export interface VerifyFlags {
  readonly verify?: boolean;
  readonly profile?: readonly string[];
  readonly minion?: string;
  readonly grains?: string;
  readonly pillarFile?: string;
  readonly mocks?: string;
  readonly trust?: boolean;
  readonly showPillar?: boolean;
  readonly renderTimeout?: number;
  readonly saltPython?: string;
  readonly verifyStrict?: boolean;
  readonly verifyDerive?: boolean;
  readonly verifySuggestProfiles?: boolean;
}

interface Settings extends TreeSettings {
  readonly store: FileStore;
  readonly profiles?: readonly Profile[];
}

const GROUP = "Verifying with Salt:";
const MAX_TIMEOUT = 86_400;

const EXAMPLES = `
Examples:
  salt-codemod verify --against main --minion web1
  salt-codemod verify salt/web --against ../old-checkout --grains web.yaml --format json

Exit codes: 0 no difference; 1 a difference; 2 nothing could be verified, or with --strict not all.`;

export function registerVerify(program: Command): void {
  const command = program
    .command("verify")
    .summary("show what a change does to the states that Salt compiles")
    .description("Have Salt compile the tree as it is and as it was, and compare. No state is applied.")
    .argument("[paths...]", "compile only the SLS files in these (default: .)")
    .requiredOption("--against <ref|folder>", "the tree as it was: a git revision, or a folder")
    .showHelpAfterError("As in `salt-codemod verify --against HEAD`. Add --help to see the usage.")
    .addOption(formatOption())
    .addHelpText("after", EXAMPLES)
    .action(run);
  addRootOptions(command);
  for (const option of saltOptions()) command.addOption(option);
  addYieldingFlags(command);
}

/** Adds `--verify` to `apply`, and the flags that go with it. Each of those turns it on. */
export function addVerifyOptions(command: Command): Command {
  command.addOption(
    new Option("--verify", "have Salt compile the result before anything is written").helpGroup(GROUP),
  );
  for (const option of saltOptions()) command.addOption(option.implies({ verify: true }));
  return command;
}

/** Call it after a transform's flags are added. One that has any of these, as `move-sls` has `--pillar`, keeps it. */
export function addYieldingFlags(command: Command): void {
  const isFree = (flag: string): boolean => !command.options.some(({ long }) => long === flag);
  for (const [flag, attribute, help] of [
    ["--strict", "verifyStrict", "fail unless Salt rendered every changed line"],
    ["--no-derive", "verifyDerive", "make up no profiles to reach the changed lines"],
    [
      "--suggest-profiles",
      "verifySuggestProfiles",
      "print the profiles that reach them, for the project file",
    ],
  ] as const) {
    const option = Object.assign(new Option(flag, help), { attributeName: () => attribute });
    if (isFree(flag)) command.addOption(option.implies({ verify: true }).helpGroup(GROUP));
  }
  if (!isFree("--pillar")) return;
  const alias = new Option("--pillar <file>", "the same as --pillar-file").implies({ verify: true });
  command.addOption(
    alias.helpGroup(GROUP).argParser((file) => {
      command.setOptionValue("pillarFile", file);
      return file;
    }),
  );
}

function saltOptions(): Option[] {
  return [
    new Option("--profile <name>", "render for this profile of the project file (repeatable)").argParser(
      repeated,
    ),
    new Option("--minion <id>", "the minion to render for"),
    new Option("--grains <file>", "its grains, in YAML"),
    new Option("--pillar-file <file>", "pillar to merge over what the tree gives it"),
    new Option("--mocks <file>", "answers for the functions that may not run, in YAML"),
    new Option("--trust", "run the tree's Python: its renderers, its modules and #!py files"),
    new Option("--show-pillar", "do not mask pillar values"),
    new Option("--render-timeout <seconds>", "stop a render after this long (default: 30)").argParser(
      seconds,
    ),
    new Option("--salt-python <path>", "the Python that has Salt (default: that of salt-call)"),
  ].map((option) => option.helpGroup(GROUP));
}

function seconds(text: string): number {
  if (Number(text) > 0 && Number(text) <= MAX_TIMEOUT) return Number(text);
  throw new InvalidArgumentError(`It must be a number above 0, and at most ${MAX_TIMEOUT}.`);
}

async function run(
  paths: string[],
  flags: VerifyFlags & TreeFlags & { against: string; format: string },
): Promise<void> {
  const [{ openSettings }, { verifyAgainst }, { renderVerification }] = await Promise.all([
    import("./settings.ts"),
    import("../verify/verify.ts"),
    import("../report/verification.ts"),
  ]);
  const cwd = process.cwd();
  const root = findRoot(cwd, paths);
  const options = await optionsFor(await openSettings({ root, cwd, paths }, flags), flags);
  const report = await verifyAgainst(flags.against, cwd, options);
  const suggestions = flags.verifySuggestProfiles ? await suggestion(options, report) : "";
  // Standard output holds one thing, so that it can be piped.
  if (flags.format === "json") {
    print(printableJson(report, 2));
    tell(suggestions);
  } else if (suggestions) {
    tell(renderVerification(report, false, styleFor(process.stderr, root)));
    print(suggestions);
  } else print(renderVerification(report, false, styleFor(process.stdout, root)));
  const shortfall = report.outcome !== "different" && shortfallOf(report, flags);
  if (shortfall) throw new UsageError(`${shortfall}. ${HOW_TO_REACH}`);
  process.exitCode ??= report.outcome === "same" ? EXIT.done : EXIT.changes;
}

const HOW_TO_REACH =
  "Each `not verified` line says what is in the way. Describe a minion that gets there, with --minion, --grains, --pillar-file or --mocks";

function shortfallOf(
  { outcome, notVerified }: Verification,
  { verifyStrict }: VerifyFlags,
): string | undefined {
  if (outcome === "nothing-verified") return "nothing was verified";
  return verifyStrict && notVerified.length > 0
    ? "--strict was given, and not all of the change was verified"
    : undefined;
}

async function suggestion({ profiles = [], store }: VerifyOptions, report: Verification): Promise<string> {
  return (await import("../verify/profiles.ts")).suggestedProfiles(profiles, report, store.root);
}

/** Prints what Salt makes of the plan to standard error. It gives the reason if the plan may not be written. */
export async function verifyBeforeWriting(
  plan: Plan,
  settings: Settings,
  flags: VerifyFlags,
): Promise<string | undefined> {
  if (plan.files.length === 0) return undefined;
  const [{ verifyPlan }, { renderVerification }] = await Promise.all([
    import("../verify/verify.ts"),
    import("../report/verification.ts"),
  ]);
  const options = await optionsFor(settings, flags);
  const report = await verifyPlan(plan, options);
  tell(renderVerification(report, true, styleFor(process.stderr, plan.root)));
  if (flags.verifySuggestProfiles) tell(await suggestion(options, report));
  if (report.outcome === "different")
    return "Salt found differences that the change does not account for, so nothing was written";
  const shortfall = shortfallOf(report, flags);
  return shortfall && `${shortfall}, so nothing was written. ${HOW_TO_REACH}`;
}

async function optionsFor(settings: Settings, flags: VerifyFlags): Promise<VerifyOptions> {
  const [{ SaltTree }, { chooseProfiles }] = await Promise.all([
    import("../model/tree/tree.ts"),
    import("../verify/profiles.ts"),
  ]);
  const { stateRoots, pillarRoots } = new SaltTree(settings.store, settings);
  const [grains, pillar, mocks] = [flags.grains, flags.pillarFile, flags.mocks].map(
    (path) => path && resolve(path),
  );
  return {
    store: settings.store,
    // Where no import or include shows the root, any folder above the files compiles them.
    stateRoots: stateRoots.length > 0 ? stateRoots : [""],
    pillarRoots,
    jinja: settings.jinja,
    profiles: chooseProfiles(settings.profiles ?? [], flags.profile ?? [], {
      minion: flags.minion,
      grains,
      pillar,
      mocks,
    }),
    // Python starts in the scratch folder. A bare name is for the search path.
    python: flags.saltPython && /[/\\]/.test(flags.saltPython) ? resolve(flags.saltPython) : flags.saltPython,
    derive: flags.verifyDerive,
    trust: flags.trust,
    showPillar: flags.showPillar,
    timeout: flags.renderTimeout,
  };
}
