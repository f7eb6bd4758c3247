// The reading pane: a source's whole text, at the passage.

import { byId, element, isPage, marked } from "./elements.js";
import { post } from "./server.js";

const sourceOf = (item) => post("/editor/source", { address: item.document ?? item.url });

export class Reader {
  #pane = byId("reader");
  #article = byId("reader-text");
  #opener = null;
  #asked = null;
  #shown = null;

  constructor() {
    byId("reader-close").onclick = () => this.close();
  }

  get isOpen() {
    return !this.#pane.hidden;
  }

  /** Takes a topic, a mention or a passage. */
  async open(item, licence) {
    this.#asked = item;
    const source = await sourceOf(item);
    if (this.#asked !== item) return;
    this.#show(item, source, licence);
    if (!this.isOpen) this.#opener = document.activeElement;
    this.#pane.hidden = false;
    this.#article.scrollTop = (this.#article.querySelector(".target")?.offsetTop ?? 0) - 96;
    this.#article.focus();
  }

  /** Shows its page as the collection now has it, and closes if that is gone. */
  async refresh() {
    if (!this.isOpen) return;
    const shown = this.#shown;
    const source = await sourceOf(shown.item);
    if (this.#shown !== shown || JSON.stringify(source) === JSON.stringify(shown.source)) return;
    if (source) this.#show(shown.item, source, shown.licence);
    else this.close();
  }

  #show(item, source, licence) {
    this.#shown = { item, source, licence };
    const absent = [item.description, "The collection has no page about this."].filter(Boolean);
    const { title, paragraphs } = source ?? {
      title: item.entity ?? item.source,
      paragraphs: absent.map((text) => ({ text, headings: [] })),
    };
    const quoted = source && !isPage(item.url) && item.description?.slice(0, 40);
    const target =
      paragraphs.find(
        ({ text, headings }) => text === item.text && `${headings}` === `${item.headings}`,
      ) ??
      paragraphs.find(({ text }) => text === item.text) ??
      paragraphs.find(({ text }) => quoted && text.includes(quoted));
    byId("reader-name").textContent = title;
    this.#article.replaceChildren();
    paragraphs.forEach((paragraph, n) => {
      const { text, headings } = paragraph;
      if (headings.length && `${headings}` !== `${paragraphs[n - 1]?.headings}`) {
        this.#article.append(element("h3", {}, headings.join(" › ")));
      }
      const isTarget = paragraph === target;
      const content = isTarget ? marked(text, item.matches) : [text];
      this.#article.append(element("p", { className: isTarget ? "target" : "" }, ...content));
    });
    const link = { href: item.url, target: "_blank", rel: "noopener noreferrer" };
    const original = /^https?:\/\//i.test(item.url) ? element("a", link, "Open the original") : "";
    byId("reader-origin").replaceChildren(licence, licence && original ? " · " : "", original);
  }

  close() {
    this.#asked = this.#shown = null;
    this.#pane.hidden = true;
    const isInPanel = byId("panel").contains(this.#opener);
    (isInPanel ? this.#opener : byId("draft")).focus({ preventScroll: true });
  }
}
