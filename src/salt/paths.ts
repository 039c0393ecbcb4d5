/** The folders that hold a path, innermost first. The tree's root is `.`. */
export function foldersOf(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1))
    folders.push(path.slice(0, end));
  if (path !== ".") folders.push(".");
  return folders;
}

export function isUnder(folder: string, path: string): boolean {
  return folder === "." || path.startsWith(`${folder}/`);
}

export const isDocumentation = (path: string): boolean =>
  /\.(?:md|rst|adoc|changes)$|(?:^|\/)(?:README|CHANGELOG|NEWS)[^/]*$/i.test(path);

/** SLS files, and files whose names say that they are templates. */
export function looksLikeJinja(path: string): boolean {
  return /\.(?:sls|jinja2?|j2|tmpl|tpl|template)$/.test(path);
}

/** Those of them that can be nothing but Jinja. */
export const hasJinjaExtension = (path: string): boolean => /\.(?:jinja2?|j2)$/.test(path);

/** By its name alone. `state.top` takes any other too. */
export const isTopFile = (path: string): boolean => /(?:^|\/)top\.sls$|\.top$/.test(path);

/** Python in `_modules`, `_states` or the like. */
export const isCustomModule = (path: string): boolean => /(?:^|\/)_[a-z]+\/.*\.py$/.test(path);

export const isPillarExample = (path: string): boolean =>
  /(?:^|\/)pillar[^/]*\.example(?:\.ya?ml)?$/.test(path);

/** Whether a path is that of a daemon's main config or one of its drop-ins, wherever it stands. */
export const isConfigOf = (daemon: "master" | "minion", path: string): boolean =>
  /(?:^|\/)(master|minion)(?:\.conf|\.d\/[^/]+\.conf)?$/.exec(path)?.[1] === daemon;

/** Whether a text is no more than the start of a URL, as in `['salt:/', 'a'] | join('/')`. */
export const isUrlScheme = (text: string): boolean => /^salt:\/{0,2}$/.test(text);
