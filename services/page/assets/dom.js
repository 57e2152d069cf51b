// Builds elements. A string is always text, so nothing that a player sends can become markup.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/**
 * What an element can hold. `false`, `null`, `undefined` and `""` are left out, so that
 * `condition && element` works.
 * @typedef {Node | string | number | false | null | undefined | ContentList} Content
 */
/** @typedef {Content[]} ContentList */

/**
 * A function under a name such as `onclick` is a listener. `true` sets an attribute that has no
 * value, and `false`, `null` and `undefined` set nothing.
 * @typedef {string | number | boolean | null | undefined | EventListener} AttributeValue
 */
/** @typedef {Record<string, AttributeValue>} Attributes */

/**
 * Makes an HTML element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} children
 */
function html(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  setAttributes(element, attributes);
  setChildren(element, children);
  return element;
}

/**
 * Makes an SVG element.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} children
 */
function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS(SVG_NAMESPACE, tag);
  setAttributes(element, attributes);
  setChildren(element, children);
  return element;
}

/**
 * @param {Element} element
 * @param {Attributes} attributes
 */
function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), value);
    } else if (value === true) {
      element.setAttribute(name, "");
    } else if (typeof value === "string" || typeof value === "number") {
      element.setAttribute(name, String(value));
    }
  }
}

/**
 * Replaces what `element` holds.
 * @param {Element} element
 * @param {Content[]} children
 */
function setChildren(element, ...children) {
  element.replaceChildren(...flatten(children));
}

/**
 * @param {Content} content
 * @returns {(Node | string)[]}
 */
function flatten(content) {
  if (Array.isArray(content)) return content.flatMap(flatten);
  if (typeof content === "number") return [String(content)];
  return content ? [content] : [];
}

/**
 * An element that the page's HTML file always has.
 * @param {string} selector
 */
function requiredElement(selector) {
  const element = document.querySelector(selector);
  if (!(element instanceof HTMLElement)) throw new Error(`The page has no ${selector}.`);
  return element;
}

/**
 * @param {Content} label
 * @param {EventListener} onClick
 * @param {Attributes} attributes
 */
function button(label, onClick, attributes = {}) {
  return html("button", { type: "button", onclick: onClick, ...attributes }, label);
}

/**
 * A box with a name that a screen reader says.
 * @param {string} label
 * @param {Content[]} children
 */
function card(label, ...children) {
  return html("section", { class: "card", "aria-label": label }, children);
}

/**
 * An input with its label.
 * @param {string} label
 * @param {HTMLElement} input
 */
function field(label, input) {
  return html("label", { class: "field" }, html("span", {}, label), input);
}

/**
 * A coloured paragraph, or nothing if there is no `text`.
 * @param {"fault" | "warning" | "success" | "plain"} kind
 * @param {string | null | undefined} text
 */
function notice(kind, text) {
  if (!text) return null;
  return html("p", { class: `notice ${kind}`, role: kind === "fault" ? "alert" : null }, text);
}

/**
 * A notice with the message of something that was thrown.
 * @param {unknown} error
 */
function errorNotice(error) {
  return notice("fault", error instanceof Error ? error.message : String(error));
}

/**
 * A message as it was on the wire, or nothing if there is no `text`.
 * @param {string} label
 * @param {string | undefined} text
 */
function wireMessage(label, text) {
  if (!text) return null;
  const content = html("pre", { tabindex: 0 }, text);
  return html("div", { class: "message" }, html("span", {}, label), content);
}

/**
 * Calls the handler of each key that is pressed outside a text field, until `signal` is aborted.
 * @param {AbortSignal} signal
 * @param {Partial<Record<string, () => void>>} handlers By the name of the key.
 */
function addKeyboardShortcuts(signal, handlers) {
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const hasModifier = event.altKey || event.ctrlKey || event.metaKey;
    const isInField =
      event.target instanceof Element &&
      event.target.matches("input:not([type=range]), textarea, select");
    const isInDialog = document.querySelector("dialog[open]") !== null;
    if (hasModifier || isInField || isInDialog || event.defaultPrevented) return;

    const handler = handlers[event.key];
    if (handler) {
      handler();
      event.preventDefault();
    }
  }
  document.addEventListener("keydown", onKeyDown, { signal });
}

export {
  addKeyboardShortcuts,
  button,
  card,
  errorNotice,
  field,
  html,
  notice,
  requiredElement,
  setChildren,
  svg,
  wireMessage,
};
