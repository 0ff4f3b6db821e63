// Requests with the teacher's key. desk.py answers them.
import {abortAfter} from '../../../shared_js/connection.js';
import {h, recall, remember} from '../common/dom.js';

const link = new URLSearchParams(location.hash.slice(1));
if (link.has('key')) {
  remember('teacher', link.get('key'), ['localStorage']);
  if (link.has('app')) location.replace('./');
  else history.replaceState(null, '', location.pathname); // it must not show on the projector
}
export const key = link.get('key') || recall('teacher', ['localStorage']);

// The server's own refusal, as opposed to a lost connection.
export class Refusal extends Error {}

export async function request(path, body, method = body ? 'POST' : 'GET', seconds = 120) {
  const reply = await fetch(`rooms/desk/${path}`, {
    method,
    body: body && JSON.stringify(body),
    headers: {'X-Teacher-Key': encodeURIComponent(key || '')},
    signal: abortAfter(1000 * seconds),
  });
  if ([400, 403].includes(reply.status)) {
    const {error, field} = await reply.json();
    throw Object.assign(new Refusal(error), {field, lacksKey: reply.status === 403});
  }
  if (!reply.ok) throw new Error(reply.statusText);
  return reply;
}

export const ask = async (...details) => (await request(...details)).json();

export const wordsFor = error =>
  error instanceof Refusal ? error.message : 'The server cannot be reached. Try again in a moment.';

// Does something, and shows what goes wrong until that is dismissed.
export async function attempt(action) {
  document.querySelector('.toast')?.remove();
  try {
    await action();
  } catch (error) {
    const toast = h(
      'p.toast',
      {role: 'alert'},
      wordsFor(error),
      h('button', {onclick: () => toast.remove()}, 'OK'),
    );
    document.body.append(toast);
  }
}

export async function download(path, name) {
  const href = URL.createObjectURL(await (await request(path)).blob());
  h('a', {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
