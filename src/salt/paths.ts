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
