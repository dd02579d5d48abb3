// The search box: a combobox whose matches come from the server, which searches as it does for guests.

import { element } from "./shared.js";

const TYPING_MS = 120;

export class Search {
  found = [];
  active = 0;

  constructor(player) {
    this.player = player;
    const { query, matches } = player.parts;
    query.oninput = () => {
      this.eager = false;
      clearTimeout(this.typing);
      this.typing = setTimeout(() => this.ask(query.value), TYPING_MS);
      this.list();
    };
    query.onfocus = query.onblur = () => this.list();
    matches.onmousedown = (event) => event.preventDefault();
    query.onkeydown = (event) => {
      event.stopPropagation();
      if (event.key === "Enter") this.enter();
      const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!move || !this.found.length) return;
      event.preventDefault();
      this.active = (this.active + move + this.found.length) % this.found.length;
      this.list();
    };
  }

  get isAnswered() {
    return this.answered === this.player.parts.query.value;
  }

  /** Take the server's matches, each an id and a label. */
  answer(search) {
    if (!search) return;
    const { itemById } = this.player.scene;
    this.found = search.matches.map(([id, label]) => ({ item: itemById.get(id), label }));
    if (search.query !== this.answered) this.active = 0;
    this.answered = search.query;
    this.list();
    if (this.eager) this.enter();
  }

  /** Enter may be pressed before the answer is here. */
  enter() {
    this.eager = !this.isAnswered;
    if (this.isAnswered) this.pick(this.found[this.active]);
  }

  pick(match) {
    if (match?.item === undefined) return;
    this.player.parts.query.value = "";
    this.list();
    this.player.reveal(match.item);
  }

  list() {
    const { scene, frame, panel, parts, root } = this.player;
    const where = (item) => {
      if (item === undefined) return "In the data, but not drawn in any snapshot";
      return frame.has(item) ? panel.home(item) : "In another snapshot";
    };
    const options = this.found.map((match, rank) => {
      const state = { ariaSelected: rank === this.active, ariaDisabled: match.item === undefined };
      const properties = { id: `match-${rank}`, role: "option", onclick: () => this.pick(match), ...state };
      return element("li", properties, match.label, element("small", {}, where(match.item)));
    });
    const none = element("li", {}, this.isAnswered ? `No ${scene.noun} has a title like that.` : "Searching…");
    if (!parts.query.value) this.found = [];
    parts.matches.replaceChildren(...(this.found.length ? options : [none]));
    parts.matches.hidden = !parts.query.value.trim() || root.getRootNode().activeElement !== parts.query;
    parts.query.ariaExpanded = !parts.matches.hidden;
    parts.query.setAttribute("aria-activedescendant", this.found.length ? `match-${this.active}` : "");
  }
}
