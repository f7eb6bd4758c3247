// The card of the mention under the pointer or the cursor.

import { button, byId, described, element, isPage } from "./elements.js";
import { sentence } from "./status.js";

const LINGER = 250; // milliseconds, so that passing over a mention opens nothing

export class Card {
  #card = byId("card");
  #actions;
  #wanted;
  #timer;

  constructor(sheet, actions) {
    this.#actions = actions;
    sheet.area.addEventListener("pointermove", ({ clientX, clientY, buttons }) => {
      this.want(buttons ? undefined : sheet.mentionAtPoint(clientX, clientY));
    });
    this.#card.addEventListener("pointerenter", () => {
      clearTimeout(this.#timer);
      this.#wanted = { span: this.#card };
    });
    byId("sheet").addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType === "mouse") this.want(undefined);
    });
    byId("panel").addEventListener("focusin", () => this.hide());
  }

  want(mention) {
    if (mention?.span === this.#wanted?.span) return;
    clearTimeout(this.#timer);
    this.#wanted = mention;
    this.#timer = setTimeout(() => (mention ? this.#show(mention) : this.hide()), LINGER);
  }

  hide() {
    clearTimeout(this.#timer);
    this.#wanted = undefined;
    if (this.#card.hidden) return;
    this.#card.hidden = true;
    document.querySelector("#layer .open")?.classList.remove("open");
  }

  async #show(mention) {
    const { span, entity, is_new } = mention;
    const { describe, read, link } = this.#actions;
    let [note, url, description] = ["The collection has no page about this.", "", ""];
    try {
      const found = is_new ? null : await describe(entity);
      if (found) [url, description] = [found.url, found.sentence];
      note = described(description, url) || note;
    } catch ({ message }) {
      note = sentence(message);
    }
    if (this.#wanted !== mention || !span.isConnected) return;
    this.hide();
    this.#wanted = mention;
    const act = (action) => () => {
      this.hide();
      action({ ...mention, url, description });
    };
    const canLink = isPage(url) && !span.matches(".link, .syntax");
    const buttons = [
      url && button("action", "Read", `Read ${entity}`, act(read)),
      canLink && button("action", "Link", `Link these words to ${entity}`, act(link)),
    ];
    this.#card.replaceChildren(
      element("h3", {}, entity),
      element("p", {}, note),
      element("div", { className: "row" }, ...buttons),
    );
    span.classList.add("open");
    this.#card.hidden = false;
    this.#place(span.getClientRects()[0]);
  }

  #place(words) {
    const [sheet, view] = ["sheet", "desk"].map((id) => byId(id).getBoundingClientRect());
    const { offsetWidth: width, offsetHeight: height, style } = this.#card;
    const isAbove = words.bottom + height + 8 > view.bottom && words.top - height > view.top;
    style.top = `${(isAbove ? words.top - height - 6 : words.bottom + 6) - sheet.top}px`;
    style.left = `${Math.max(8, Math.min(words.left - sheet.left - 16, sheet.width - width - 8))}px`;
  }
}
