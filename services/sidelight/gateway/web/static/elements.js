// Builds elements. Strings become text nodes, so nothing from a draft or a collection is markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const button = (className, text, label, onclick) =>
  element("button", { className, onclick, ariaLabel: label, title: label }, text);

/** The address of an entity with no page leads to a passage that mentions it. */
export const isPage = (url) => Boolean(url) && !url.includes(":~:text=");

/** An entity with no page has only a sentence that mentions it, which is no definition. */
export const described = (sentence, url) =>
  isPage(url) || !sentence ? sentence : `As in: “${sentence}”`;

/** The text in pieces, with its spans (in code points) marked. */
export function marked(text, spans, from = 0) {
  const points = [...text];
  const pieces = [];
  let at = from;
  for (const { start, end } of spans) {
    if (start < at) continue;
    pieces.push(points.slice(at, start).join(""));
    pieces.push(element("mark", {}, points.slice(start, end).join("")));
    at = end;
  }
  return [...pieces, points.slice(at).join("")];
}
