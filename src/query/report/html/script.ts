// The HTML report's search, which runs in the reader's browser. It hides the quotes, paragraphs and rows that lack
// some typed word, and keeps the headings above what is left. Without scripts the report reads the same.

export const SCRIPT = String.raw`
const form = document.querySelector('form');
const [input, output] = [form.querySelector('input'), form.querySelector('output')];
const folded = (text) => text.normalize('NFD').replace(/\p{M}/gu, '').replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, ' ').toLowerCase();
const MOST_HIGHLIGHTED = 300;
let items, timer;

function readItems() {
  const above = [];
  return [...document.querySelector('main').children].flatMap((block) => {
    const level = Number(block.dataset.level);
    if (level) above.length = level - 1;
    const around = above.filter(Boolean);
    if (level) above[level - 1] = block;
    const parts = block.matches('figure') ? [] : block.matches('.table, ul') ? [...block.querySelectorAll('tbody tr, li')] : [block];
    return parts.map((element) => ({ element, around: [...around, block], text: folded(element.textContent) }));
  });
}

function highlight(found, terms) {
  const ranges = [];
  for (const { element } of found.slice(0, MOST_HIGHLIGHTED)) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      const text = folded(node.data);
      if (text.length !== node.data.length) continue;
      for (const term of terms)
        for (let at = text.indexOf(term); at >= 0; at = text.indexOf(term, at + term.length))
          ranges.push(new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + term.length }));
    }
  }
  const marks = new Highlight();
  for (const range of ranges) marks.add(range);
  CSS.highlights.set('found', marks);
}

function search() {
  const terms = Array.from(folded(input.value).matchAll(/"([^"]+)"|[^\s"]+/g), (match) => match[1] ?? match[0]);
  items ??= readItems();
  const found = items.filter(({ text }) => terms.every((term) => text.includes(term)));
  const shown = new Set(found.flatMap(({ element, around }) => [element, ...around]));
  for (const { element, around } of items)
    for (const part of [element, around.at(-1)]) part.hidden = !shown.has(part);
  document.body.classList.toggle('searching', terms.length > 0);
  output.value = terms.length === 0 ? '' : found.length.toLocaleString('en-US') + (found.length === 1 ? ' match' : ' matches');
  if (terms.length > 0) scrollTo(0, Math.min(scrollY, document.querySelector('header').offsetHeight));
  if (window.Highlight) highlight(terms.length > 0 ? found : [], terms);
}

form.hidden = false;
form.addEventListener('submit', (event) => event.preventDefault());
input.addEventListener('input', () => {
  clearTimeout(timer);
  timer = setTimeout(search, 120);
});
// A link may lead to a heading that the search has hidden.
document.addEventListener('click', (event) => {
  if (!input.value || !event.target.closest('a[href^="#"]')) return;
  input.value = '';
  search();
});
`;
