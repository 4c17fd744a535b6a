// The style sheet of the HTML report.

import { CHART_STYLE } from '../chart.ts';

export const STYLE = `
:root {
  color-scheme: light dark;
  --paper: #fff; --wash: #f4f6f8; --ink: #1b2430; --quiet: #57626f; --line: #d9dee4;
  --link: #1a569c; --warn: #9a4a06; --warn-wash: #fdf3e4; --mark: #ffe98a;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --paper: #14181d; --wash: #1d232b; --ink: #e3e8ee; --quiet: #9ba7b4; --line: #333c47;
    --link: #8ab8f0; --warn: #f0ab62; --warn-wash: #33271a; --mark: #665510;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
html { scroll-padding-top: 5rem; }
body { max-width: 54rem; margin: 0 auto; padding: 1.5rem 1rem 4rem; background: var(--paper); color: var(--ink); font: 1rem/1.55 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { margin: 0 0 .5rem; font-size: 1.875rem; line-height: 1.2; }
h2 { margin: 2.75rem 0 .75rem; padding-bottom: .25rem; border-bottom: 1px solid var(--line); font-size: 1.4rem; line-height: 1.25; }
h3 { margin: 2.25rem 0 .5rem; font-size: 1.2rem; line-height: 1.3; }
h4, h5, h6 { margin: 1.5rem 0 .5rem; font-size: 1.1rem; }
.position { color: var(--quiet); font-size: .8125rem; letter-spacing: .05em; text-transform: uppercase; }
p { margin: .6rem 0; }
header p { margin: .15rem 0; color: var(--quiet); }
a { color: var(--link); text-underline-offset: .15em; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
::highlight(found) { background: var(--mark); }
form { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: .25rem .75rem; align-items: center; margin-top: 1rem; padding: .6rem 0; background: var(--paper); }
input { flex: 1 1 10rem; min-width: 0; padding: .4rem .6rem; border: 1px solid var(--quiet); border-radius: 4px; background: inherit; color: inherit; font: inherit; }
output { color: var(--quiet); }
nav ul { margin: 0; padding: 0; list-style: none; }
nav a { display: inline-block; padding: .1rem 0; }
nav .level-2, .indent-1 { margin-left: 1rem; }
nav .level-3, .indent-2 { margin-left: 2rem; }
.indent-3 { margin-left: 3rem; }
[class^=indent-] { display: block; }
li { margin: .2rem 0; }
.aside, .cite { color: var(--quiet); }
.cite { font-size: .8125rem; overflow-wrap: anywhere; }
.caution { padding: .5rem .75rem; border-left: 3px solid var(--warn); background: var(--warn-wash); }
.quote { margin: 1.25rem 0; content-visibility: auto; contain-intrinsic-size: auto 9rem; }
.quote p { margin: .3rem 0; }
blockquote { margin: 0; padding-left: 1rem; border-left: 3px solid var(--line); font: 1.0625rem/1.55 Georgia, serif; }
.unconfirmed { padding: 0 .4rem; border-radius: 3px; background: var(--warn-wash); color: var(--warn); font-size: .8125rem; }
.response { margin: 1.25rem 0; padding: .25rem 1rem; border-radius: 4px; background: var(--wash); }
.table { position: relative; margin: 1rem 0; overflow-x: auto; }
.table table { width: 100%; border-collapse: collapse; font-size: .875rem; }
.table :is(th, td) { padding: .35rem .75rem .35rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
.table tbody th { min-width: 9rem; font-weight: inherit; }
.table .figure { text-align: right; font-variant-numeric: tabular-nums; }
.searching :is(nav, .topic-chart) { display: none; }
${CHART_STYLE}
@media screen and (max-width: 36rem) {
  .table thead { position: absolute; clip-path: inset(50%); width: 1px; height: 1px; overflow: hidden; display: block; }
  .table tbody tr { display: flex; flex-wrap: wrap; padding: .4rem 0; border-bottom: 1px solid var(--line); }
  .table tbody :is(th, td) { padding-block: 0; border: 0; overflow-wrap: anywhere; }
  .table tbody th { width: 100%; font-weight: 600; }
  .table td::before { content: attr(data-label) ": "; color: var(--quiet); }
  form label { font-size: .875rem; }
}
@media print {
  html { font-size: 10.5pt; }
  body { max-width: none; padding: 0; }
  body:not(.searching) form { display: none; }
  form { position: static; }
  a { color: inherit; text-decoration: none; }
  h2, h3, h4, h5, h6, .speaker { break-after: avoid; }
  tr { break-inside: avoid; }
  .cite { break-before: avoid; }
  .quote { content-visibility: visible; }
  .table { overflow: visible; }
}
`;
