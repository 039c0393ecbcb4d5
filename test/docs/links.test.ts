import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import glob from "fast-glob";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

const unfenced = (page) => readFileSync(page, "utf8").replace(/^ *(`{3,})[\s\S]*?^ *\1/gm, "");

/** The anchors that GitHub gives a page's headings. */
function anchors(page) {
  const slugs = [...unfenced(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier ? `${slug}-${earlier}` : slug;
  });
}

function brokenLinks(page) {
  const prose = unfenced(page).replace(/(`+)[^`]+\1/g, "");
  return [...prose.matchAll(/(?:\]\(|^\[[^\]]+\]: +|\b(?:href|src)=")([^\s)"]+)/gm)]
    .map(([, link]) => link)
    .filter((link) => {
      if (/^[a-z]+:/.test(link)) return false;
      const [path, anchor] = link.split("#").map(decodeURIComponent);
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(target) || (anchor && target.endsWith(".md") && !anchors(target).includes(anchor));
    });
}

test.each(glob.sync(["*.md", "docs/**/*.md"]))("every relative link in %s resolves", (page) => {
  expect(brokenLinks(page)).toEqual([]);
});

test("a missing file or heading is found, and code holds no links", () => {
  const root = scratch({
    "a.md":
      "[`b`](b.md#the---x-flag) [c](c.md) [d](b.md#comment) [e](#e) `f[0](g)` [h](https://example.org)\n\n[i]: i.md\n",
    "b.md": "# The `--x` flag\n\n```sh\n# comment\n```\n",
  });
  expect(brokenLinks(join(root, "a.md"))).toEqual(["c.md", "b.md#comment", "#e", "i.md"]);
});
