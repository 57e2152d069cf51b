// Builds elements. A string is always text, so nothing that a player sends can become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? '' : value);
  }
  return put(element, children);
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** Replaces what `element` holds, leaving out the children that are absent. */
export function put(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const button = (label, onclick, attributes = {}) => html('button', { type: 'button', onclick, ...attributes }, label);

export const field = (label, input) => html('label', { class: 'field' }, html('span', {}, label), input);

export const notice = (kind, text) => text && html('p', { class: `notice ${kind}`, role: kind === 'fault' && 'alert' }, text);

export const message = (label, text) =>
  text && html('div', { class: 'message' }, html('span', {}, label), html('pre', { tabindex: 0 }, text));

export const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1);

export const percent = (share) => `${Math.round(100 * share)}%`;

export function duration(micros) {
  if (micros < 1000) return `${micros} µs`;
  return micros < 1e6 ? `${(micros / 1000).toFixed(micros < 1e4 ? 1 : 0)} ms` : `${(micros / 1e6).toFixed(1)} s`;
}

export const moment = (ms) => new Date(ms).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** Calls the handler of each key that is pressed outside a text field, until `signal`. */
export function onKeys(signal, handlers) {
  const listener = (event) => {
    const isTaken = event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented;
    if (isTaken || event.target.matches('input:not([type=range]), textarea, select')) return;
    const handler = handlers[event.key];
    if (handler && handler(event) !== false) event.preventDefault();
  };
  document.addEventListener('keydown', listener, { signal });
}
