// Joins the sheet, the panel, the stream and the saving of whichever draft is open.

import { Card } from "./card.js";
import { askForToken } from "./dialogs.js";
import { Draft } from "./draft.js";
import { byId } from "./elements.js";
import { Panel } from "./panel.js";
import { placeBlock, placeHeading, placeLink } from "./placement.js";
import { Reader } from "./reader.js";
import { NO_RESULT } from "./results.js";
import { post } from "./server.js";
import { Sheet } from "./sheet.js";
import { sentence, showConnection, showNotice, showSaved } from "./status.js";
import { Stream } from "./stream.js";

export class Editor {
  draft = null;
  #setting;
  #stream = null;
  #dismissed = new Set();
  #reported = new Set(); // the dismissals that this stream has been given
  #descriptions = new Map();
  #version = ""; // of the index
  #lastFailure = "";
  #sheet = new Sheet({ onInput: () => this.#typed(), onMove: () => this.#moved() });
  #reader = new Reader();
  #card = new Card(this.#sheet, {
    describe: (entity) => this.#describe(entity),
    read: (mention) => this.#read(mention),
    link: (mention) => this.#link(mention, mention.start, mention.end),
  });
  #panel = new Panel({
    link: (topic) => this.#link(topic),
    heading: ({ text }) => this.#insert({ kind: "heading", name: text }, text, placeHeading),
    quote: (passage) => this.#insert({ kind: "quotation", passage }, passage.id, placeBlock),
    dismiss: (name) => this.#dismiss(name),
    read: (item) => this.#read(item),
  });

  /** `memory` keeps each draft's cursor and dismissals, and `onName` hears which is open. */
  constructor({ shelf, journal, memory, collection, licence, onName, onConflict }) {
    this.#setting = { shelf, journal, memory, collection, licence, onName, onConflict };
    addEventListener("keydown", (event) => this.#pressed(event));
    addEventListener("focus", () => this.#stream?.claim());
    addEventListener("online", () => this.#stream?.connect());
    addEventListener("offline", () => this.#stream?.drop());
    addEventListener("pagehide", () => this.#keep());
    document.addEventListener("visibilitychange", () => {
      this.#keep();
      this.draft?.sync();
    });
    addEventListener("beforeunload", (event) => {
      this.#keep();
      if (this.draft?.isAtRisk) event.preventDefault();
    });
  }

  /** A draft that does not exist begins with `beginning`, and is saved at its first change. */
  async open(name, beginning = "", firstCursor = beginning.length) {
    const { shelf, journal, memory } = this.#setting;
    const found = await shelf.open(name);
    this.#keep();
    if (this.draft?.isAtRisk) throw new Error("the open draft is not saved; download it first");
    this.draft?.close();
    const draft = new Draft(found.version ? found : { ...found, text: beginning }, shelf, journal, {
      onSaved: () => this.draft === draft && this.#showSaved(),
      onFailure: (refusal) => this.draft === draft && this.#failed(refusal),
      onConflict: (original) => {
        if (this.draft === draft) this.#follow();
        this.#setting.onConflict(original, draft.name);
      },
      onChangedElsewhere: () => {
        if (this.draft !== draft) return;
        this.#sheet.load(draft.text, this.#sheet.cursor);
        this.#changed();
        this.#showSaved();
      },
    });
    this.draft = draft;
    const { cursor = found.version ? 0 : firstCursor, dismissed = [] } = memory.get(name) ?? {};
    this.#dismissed = new Set(dismissed);
    this.#sheet.load(draft.text, cursor);
    this.#card.hide();
    this.#panel.show(NO_RESULT, this.#dismissed);
    this.#follow();
    this.#showSaved();
    this.#sheet.area.focus({ preventScroll: true });
    this.#sheet.reveal();
  }

  #follow() {
    const { shelf, collection, onName } = this.#setting;
    const [{ name, source }, { text, cursor }] = [this.draft, this.#sheet];
    this.#stream?.close();
    this.#reported.clear();
    this.#descriptions.clear();
    this.#stream = new Stream(shelf.documentId(name), source, text, text.toPoints(cursor), {
      onResult: (result) => this.#showResult(result),
      onState: (state, reason) => {
        showConnection(state, collection);
        if (state === "live" && !this.draft.isSaved) this.draft.sync();
        if (state === "locked") askForToken(reason).then(() => this.#stream.connect());
        if (state === "refused") showNotice(`No suggestions: ${reason}.`);
      },
    });
    showConnection("connecting");
    byId("panel").ariaBusy = true;
    this.#sheet.draw([]);
    onName(name);
  }

  #showResult(result) {
    if (this.#version && this.#version !== result.about.version) this.#forgetIndex();
    this.#version = result.about.version;
    this.#sheet.draw(this.#stream.mentions);
    this.#panel.show(result, this.#dismissed);
    // The server lacks a dismissal that was made offline before a reload, or in a conflict's original.
    const names = [
      ...result.topics.map(({ entity }) => entity),
      ...result.headings.map(({ text }) => text),
      ...result.sections.flatMap(({ passages }) => passages.map(({ id }) => id)),
    ];
    names.filter((name) => this.#dismissed.has(name)).forEach((name) => this.#report(name));
    const [{ revision, topics_revision, is_final }, { isAnswered }] = [result.about, this.#stream];
    byId("panel").ariaBusy = !(isAnswered && is_final);
    // loadtest/editor.py times this.
    if (isAnswered && Number(topics_revision) === revision)
      dispatchEvent(new Event("topics-current"));
  }

  /** A page may have changed, or have been deleted or made private. */
  #forgetIndex() {
    this.#descriptions.clear();
    this.#card.hide();
    this.#reader.refresh().catch(() => this.#reader.close());
  }

  #typed() {
    this.draft.change(this.#sheet.text.string);
    this.#changed();
    this.#stream.claim();
    if (!this.#lastFailure) this.#showSaved();
  }

  #changed() {
    this.#card.hide();
    this.#tellStream();
    this.#sheet.draw(this.#stream.mentions);
  }

  #moved() {
    this.#tellStream();
    this.#stream.claim();
    this.#card.want(this.#sheet.mentionAtCursor());
  }

  #tellStream() {
    const { text, cursor } = this.#sheet;
    this.#stream.update(text, text.toPoints(cursor));
    if (!this.#stream.isAnswered) byId("panel").ariaBusy = true;
  }

  #pressed(event) {
    if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      this.draft?.sync();
    } else if (
      event.key === "Escape" &&
      !event.isComposing &&
      !document.querySelector("dialog[open]")
    ) {
      this.#card.hide();
      if (this.#reader.isOpen) this.#reader.close();
      else this.#sheet.area.focus({ preventScroll: true });
    }
  }

  #link(
    { entity, url },
    start = this.#sheet.area.selectionStart,
    end = this.#sheet.area.selectionEnd,
  ) {
    const selected = this.#sheet.text.string.slice(start, end);
    // Only plain words of one paragraph can be a link's text. The spaces around them stay.
    const label = /\n\s*\n|\n[#>]|[[\]*`]/.test(selected.trim()) ? "" : selected.trim();
    const from = label ? start + selected.indexOf(label) : end;
    const place = (string, lines, _, link) =>
      placeLink(string, lines, from, from + label.length, link);
    return this.#insert({ kind: "link", name: entity, url, label }, entity, place);
  }

  async #insert(what, name, place) {
    const [{ text, lines, cursor }, { source }] = [this.#sheet, this.draft];
    const where = {
      text: text.string,
      cursor: text.toPoints(cursor),
      source,
      reader: location.origin,
    };
    try {
      const markdown = await post("/editor/insertion", { ...what, ...where });
      if (text !== this.#sheet.text)
        return showNotice("The draft changed meanwhile, so nothing was inserted.");
      this.#sheet.insert(place(text.string, lines, cursor, markdown));
      this.#stream.feedback("KIND_ACCEPT", name);
    } catch (refusal) {
      showNotice(`Nothing was inserted: ${refusal.message}.`);
    }
  }

  #dismiss(name) {
    this.#dismissed.add(name);
    this.#keep();
    this.#stream.claim();
    this.#report(name);
    this.#panel.show(this.#stream.result, this.#dismissed);
  }

  #report(name) {
    if (!this.#reported.has(name)) this.#stream.feedback("KIND_DISMISS", name);
    this.#reported.add(name);
  }

  async #describe(entity) {
    if (!this.#descriptions.has(entity)) {
      const { entities } = await post("/v1/lookup", { names: [entity], source: this.draft.source });
      this.#descriptions.set(entity, entities[0]);
    }
    return this.#descriptions.get(entity);
  }

  #read(item) {
    this.#reader
      .open(item, this.#setting.licence)
      .catch(({ message }) => showNotice(sentence(message)));
  }

  #keep() {
    if (!this.draft) return;
    const [{ memory }, { name }] = [this.#setting, this.draft];
    const dismissed = [...new Set([...(memory.get(name)?.dismissed ?? []), ...this.#dismissed])];
    this.draft.keep();
    memory.set(name, { cursor: this.#sheet.cursor, dismissed });
  }

  #showSaved() {
    const { isSaved, version } = this.draft;
    this.#lastFailure = "";
    showSaved(isSaved && version ? this.#setting.shelf.place : "");
  }

  #failed({ status, message }) {
    showSaved(this.draft.isAtRisk ? "Not saved" : "Kept in this browser", true);
    if (status && message !== this.#lastFailure) showNotice(`Not saved yet: ${message}.`);
    this.#lastFailure = message;
  }
}
