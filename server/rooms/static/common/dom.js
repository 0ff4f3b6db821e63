// What both pages build with. Text only ever becomes text nodes, so no nickname can become markup.

const SVG = ['svg', 'g', 'path', 'line', 'rect', 'circle', 'text', 'title'];

// h('p.hint', {id: 'x'}, 'text', child). Attributes that are null or false are left out.
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = SVG.includes(tag)
    ? document.createElementNS('http://www.w3.org/2000/svg', tag)
    : document.createElement(tag);
  if (classes.length) element.setAttribute('class', classes.join(' '));
  const hasAttributes = children[0]?.constructor === Object;
  for (const [name, value] of Object.entries(hasAttributes ? children.shift() : {})) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (name === 'style')
      Object.entries(value).forEach(each => element.style.setProperty(...each));
    else if (isShown(value)) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(isShown));
  return element;
}

const isShown = value => value !== null && value !== undefined && value !== false;

export const button = (text, onclick, kind = '', others = {}) =>
  h(`button${kind}`, {type: 'button', onclick, ...others}, text);

// Builds an element's contents again only if `data` has changed. The focus stays where it was.
export function patch(element, data, build) {
  const key = JSON.stringify(data);
  if (element.key === key) return;
  const controls = () => [...element.querySelectorAll('button, input, select, summary, a')];
  const focused = controls().indexOf(document.activeElement);
  element.key = key;
  element.replaceChildren(...[build()].flat(Infinity).filter(isShown));
  controls()[focused]?.focus({preventScroll: true});
}

export const byId = id => document.getElementById(id);

// For screen readers.
export function say(text) {
  if (byId('said').textContent !== text) byId('said').textContent = text;
}

export function showOffline(text) {
  Object.assign(byId('offline'), {hidden: !text, textContent: text || ''});
}

export function number(value) {
  const size = Math.abs(value),
    digits = size < 1 && size > 1e-9 ? {maximumSignificantDigits: 3} : {maximumFractionDigits: 2};
  return value.toLocaleString('en', digits).replace(/^-0$/, '0').replace('-', '−');
}

export const level = (value, isShare) =>
  isShare ? `${+(100 * value).toPrecision(3)}%` : number(value);
export const percent = share => `${Math.round(100 * share)}%`;
export const count = (n, thing) => `${n} ${thing}${n === 1 ? '' : 's'}`;

// Each phone in a rehearsal has a number, so that it is a student of its own.
const KEPT = `dilemmas-${new URLSearchParams(location.search).get('phone') || ''}`;

// A browser may allow no storage. The page then remembers until it closes.
export function recall(name, places = ['sessionStorage', 'localStorage']) {
  try {
    return places.map(place => JSON.parse(window[place].getItem(KEPT + name))).find(Boolean);
  } catch {
    return undefined;
  }
}

export function remember(name, value, places = ['sessionStorage', 'localStorage']) {
  try {
    for (const place of places) window[place].setItem(KEPT + name, JSON.stringify(value));
  } catch {
    // See above.
  }
}

// Counts down between the server's reports.
export function countdown() {
  const element = h('span.clock', {role: 'timer'});
  let ends = 0,
    clock = null;
  const show = () => {
    const left = clock?.runs ? (ends - performance.now()) / 1000 : clock?.left;
    element.textContent = isShown(clock?.left) ? `${Math.max(0, Math.ceil(left))} s` : '';
    element.classList.toggle('short', Boolean(clock?.runs && clock.left !== null && left < 5));
  };
  setInterval(show, 200);
  element.set = given => {
    clock = given;
    ends = performance.now() + 1000 * (given?.left ?? 0);
    show();
  };
  return element;
}

export function tally(choices, counts, chosen) {
  const total = counts.reduce((sum, each) => sum + each, 0) || 1;
  return h(
    'ul.tally',
    choices.map((choice, n) =>
      h(
        'li',
        {style: {'--share': percent(counts[n] / total)}},
        h('span', choice, n === chosen && ' (your vote)'),
        h('b', counts[n]),
      ),
    ),
  );
}
