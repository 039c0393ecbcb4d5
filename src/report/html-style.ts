/** The page's own style, which follows that of diff2html. */
export const STYLE = `
body { max-width: 100rem; margin: 0 auto; padding: 1.5rem; color: #1f2328; background: #fff;
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
code, pre { font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace }
pre { margin: .25rem 0; padding: .25rem .5rem; background: #f6f8fa; white-space: pre-wrap }
a { color: #0550ae }
small { margin-left: .5em; color: #59636e; font-weight: normal }
h1 { margin: 0; font-size: 1.6rem }
header p { margin: .25rem 0 }
header ol { margin: 0 0 1rem; color: #59636e }
header ol:has(> :only-child) { padding: 0; list-style: none }
details { margin: .75rem 0; border: 1px solid #d1d9e0; border-left: 4px solid var(--accent, #818b98);
  border-radius: 4px }
details.error { --accent: #cf222e }
details.warning { --accent: #bf8700 }
summary { padding: .5rem .75rem; font-weight: 600; cursor: pointer }
details ul { max-height: 70vh; margin: 0; padding: 0 .75rem; overflow-y: auto; list-style: none }
details li { padding: .4rem 0; border-top: 1px solid #e8ebef }
details p { margin: 0; white-space: pre-wrap }
section { margin: 1.25rem 0; border: 1px solid #d1d9e0; border-radius: 4px;
  content-visibility: auto; contain-intrinsic-size: auto 20rem }
section h2 { position: sticky; top: 0; z-index: 1; margin: 0; padding: .4rem .75rem;
  border-bottom: 1px solid #d1d9e0; background: #f6f8fa; font-size: 14px }
section h2 code { font-weight: 600 }
.reasons { margin: 0; padding: .4rem .75rem; list-style: none }
.reasons span { display: inline-block; min-width: 4.5em; color: #59636e }
.d2h-file-wrapper { margin: 0; border: 0 }
@media print { details ul { max-height: none } }
`;
