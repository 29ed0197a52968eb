// What every script needs: the page's data, new elements, and keys.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** The side of a cell, in a board's own units. */
const CELL = 10;

function svgElement(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

function htmlElement(name, properties, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

/** Replaces an element's children, unless they show the same `content`, so that no click on them is lost. */
function redraw(element, content, draw) {
  const text = JSON.stringify(content);
  if (element.content !== text) element.replaceChildren(...draw());
  element.content = text;
}

/** A move's word, which breaks across lines only after a comma or a colon. */
function notation(word) {
  const parts = word.split(/(?<=[,:])/).flatMap((part) => [htmlElement("span", {}, part), htmlElement("wbr")]);
  return htmlElement("code", {}, ...parts);
}

const boardAt = (index) => document.querySelectorAll(".board")[index];

function squares(cells, attributes) {
  const d = cells.map(([row, column]) => `M${column * CELL + 0.5} ${row * CELL + 0.5}h9v9h-9z`).join("");
  return svgElement("path", { d, ...attributes });
}

/** Where a mouse event is, in an SVG element's own units. */
function pointIn(element, event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(element.getScreenCTM().inverse());
}

/** Tells of something that has happened, until the person's next action. */
function remark(text) {
  byId("remark").textContent = text;
}

function download(game, name) {
  const file = new Blob([JSON.stringify(game) + "\n"], { type: "application/jsonl" });
  const link = htmlElement("a", { href: URL.createObjectURL(file), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Runs the action that is listed for a key, unless a control or the browser has a use for it. */
function bindKeys(actions) {
  const ownKeys = { "button, summary": /^(Enter| )$/, select: /^(..+| )$/, input: /^Arrow/ };
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key] ?? actions[event.key.toLowerCase()];
    const isTaken = Object.entries(ownKeys).some(([kind, keys]) => event.target.matches(kind) && keys.test(event.key));
    if (!action || isTaken || document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey)
      return;
    event.preventDefault();
    action(event);
  });
}

/** On a phone, the lists and the graph are further down the page. */
function revealBoard() {
  if (byId("board").getBoundingClientRect().top < 0) scrollTo({ top: 0 });
}

const focusBoard = () => byId("board").focus({ preventScroll: true });
