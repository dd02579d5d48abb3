// All that surrounds the canvas.

import { card } from "./card.js";
import { count, element, percent, plural, undirected } from "./shared.js";

export class Panel {
  unfolded = false;

  constructor(player) {
    this.player = player;
    this.parts = player.parts;
  }

  /** What stays the same for as long as the scene does. */
  load(scene) {
    const { parts } = this;
    parts.query.placeholder = parts.query.ariaLabel = `Search ${scene.noun}s`;
    parts.slider.max = scene.last;
    parts.transport.hidden = parts.track.hidden = parts.changes.hidden = parts.compare.hidden = !scene.last;
    parts.other.replaceChildren(...scene.frames.map(({ label }, value) => element("option", { value }, label)));
    [parts.first.textContent, parts.last.textContent] = scene.ends;
    for (const score of this.player.root.querySelectorAll("[data-term]")) {
      score.title = scene.terms[score.dataset.term];
    }
  }

  /** Behind the slider: modularity over its baseline, and a mark for each change that held up. */
  drawTrack(scene) {
    const { parts } = this;
    const curves = {
      modularity: scene.frames.map((frame) => frame.modularity),
      baseline: scene.frames.map((frame) => frame.checks?.baseline ?? null),
    };
    const values = Object.values(curves).flat().filter((value) => value !== null);
    const low = Math.floor(10 * Math.min(...values, 0.9)) / 10;
    const high = Math.ceil(10 * Math.max(...values, low + 0.05)) / 10;
    [parts.low.textContent, parts.high.textContent] = [low, high].map((end) => (values.length ? end.toFixed(1) : ""));
    const along = (step) => (100 * step) / (scene.last || 1);
    const point = (step, measure) => `${along(step)},${(100 * (high - curves[measure][step])) / (high - low)}`;
    const known = (step, measure) => (curves[measure][step] ?? null) !== null;
    const steps = [...scene.frames.keys()];
    for (const measure of Object.keys(curves)) {
      const move = (step) => `${known(step - 1, measure) ? "L" : "M"}${point(step, measure)}h0`;
      parts[`${measure}Curve`].setAttribute("d", steps.filter((step) => known(step, measure)).map(move).join(""));
    }
    const ahead = (step) => known(step, "baseline") && curves.modularity[step] > curves.baseline[step];
    const strip = (step) =>
      `M${point(step - 1, "modularity")} ${point(step, "modularity")} ` +
      `${point(step, "baseline")} ${point(step - 1, "baseline")}Z`;
    parts.gap.setAttribute("d", steps.filter((step) => ahead(step) && ahead(step - 1)).map(strip).join(""));
    const eventful = steps.filter((step) => scene.frames[step].checks?.events.length);
    parts.events.setAttribute("d", eventful.map((step) => `M${along(step)},100h0`).join(""));
  }

  refresh() {
    const { parts, player } = this;
    const { scene, frame, step } = player;
    const part = (drawn, all, noun) => (drawn < all ? `${count(drawn)} of ` : "") + plural(all, noun);
    const cut = frame.items.length < frame.itemTotal || frame.links.length / 2 < frame.linkTotal;
    parts.period.textContent = parts.slider.ariaValueText = frame.label;
    const earlier = frame.earlierPeople ? `, and ${count(frame.earlierPeople)} from before` : "";
    parts.counts.textContent = [
      `${cut ? "Drawing " : ""}${part(frame.items.length, frame.itemTotal, scene.noun)}`,
      part(frame.links.length / 2, frame.linkTotal, "link"),
      plural(frame.people, "person", "people") + earlier,
    ].join(" · ");
    parts.compare.ariaPressed = player.beside !== null;
    parts.otherPane.hidden = parts.paneLabel.hidden = player.beside === null;
    parts.otherPane.classList.toggle("later", player.beside > step);
    parts.other.value = player.beside;
    parts.paneLabel.textContent = frame.label;
    parts.slider.value = step;
    parts.previous.ariaDisabled = step === 0;
    parts.next.ariaDisabled = step === scene.last;
    parts.modularity.textContent = frame.modularity?.toFixed(2) ?? "–";
    for (const check of ["baseline", "halves"]) {
      parts[check].textContent = frame.checks ? (frame.checks[check]?.toFixed(2) ?? "–") : "…";
    }
    parts.coverage.textContent = percent(frame.coverage);
    parts.empty.hidden = frame.items.length > 0;
    parts.empty.textContent = `No two ${scene.noun}s are linked here. Try a wider window.`;
    for (const marks of ["changes", "group"]) parts[marks].ariaPressed = player.marks === marks;
    parts.key.textContent = this.key();
    const events = frame.checks?.events ?? [];
    parts.caption.textContent = parts.caption.title = undirected(events.join(" ")) || scene.hint;
    parts.caption.classList.toggle("event", events.length > 0);
    const focused = player.root.getRootNode().activeElement?.dataset.focus;
    this.fillLegend();
    parts.card.hidden = player.item === null && player.community === null;
    parts.card.replaceChildren(...(parts.card.hidden ? [] : card(player)));
    if (focused) (player.root.querySelector(`[data-focus="${focused}"]`) ?? parts.canvas).focus();
    if (!player.timer) {
      const chosen = player.item === null ? "" : `${scene.labels[player.item]}, ${this.home(player.item)}.`;
      parts.spoken.textContent = `${frame.label}. ${parts.counts.textContent}. ${chosen}`;
    }
  }

  /** What the marks mean, with their counts. */
  key() {
    const { marks, frame, before, picks, scene } = this.player;
    if (marks === "changes") {
      if (!before) return "Step forward to see what changes.";
      const { newItems, lostItems, newLinks, lostLinks } = frame.since(before);
      return (
        `◎ ${plural(newItems.length, `new ${scene.noun}`)}, × ${count(lostItems.length)} gone\n` +
        `━ ${plural(newLinks.length, "new link")}, ┄ ${count(lostLinks.length)} gone`
      );
    }
    if (marks !== "group") return "";
    if (!picks) return "Working out the group’s lists…";
    if (picks.note) return picks.note;
    const drawn = (items) => count(items.filter((item) => frame.has(item)).length);
    return (
      `★ ${drawn(picks.recommended)} of the group’s top ${picks.recommended.length} drawn\n` +
      `◯ ${drawn(picks.rated)} that a member had rated\nSatisfaction ${picks.satisfaction}`
    );
  }

  swatch(community) {
    const swatch = element("i", { className: "swatch" });
    swatch.style.background = this.player.scene.colour(community) ?? this.player.scene.small;
    return swatch;
  }

  /** An item's community in words. */
  home(item) {
    const { scene, frame } = this.player;
    return frame.has(item) ? scene.name(frame.communityOf(item)) : "Not drawn in this snapshot";
  }

  /** A button for each community. The small ones are folded into one row until that is pressed. */
  fillLegend() {
    const { player } = this;
    const { scene, frame } = player;
    const row = (id, [name, title], size, properties) => {
      const lines = element("span", { className: "name" }, element("span", {}, name), " ", element("small", {}, title));
      const firmness = frame.checks?.firmness[id];
      const firm = element("small", {}, firmness === undefined ? "" : percent(firmness));
      const figures = element("span", { className: "size" }, count(size), " ", firm);
      const button = element("button", properties, this.swatch(id), lines, figures);
      button.dataset.focus = id;
      return element("li", {}, button);
    };
    const entry = ({ id, size }) =>
      row(id, scene.lines(id), size, {
        title: scene.name(id),
        ariaPressed: id === player.community,
        onclick: () => player.choose({ community: id }),
      });
    const rows = frame.communities.filter(({ id }) => scene.colour(id)).map(entry);
    const small = frame.communities.filter(({ id }) => !scene.colour(id));
    if (small.length) {
      const lines = [`${count(small.length)} smaller`, this.unfolded ? "Hide" : "Show"];
      const onclick = () => {
        this.unfolded = !this.unfolded;
        this.refresh();
      };
      const total = small.reduce((sum, { size }) => sum + size, 0);
      rows.push(row("small", lines, total, { ariaExpanded: this.unfolded, onclick }));
    }
    this.parts.legend.replaceChildren(...rows, ...(this.unfolded ? small.map(entry) : []));
  }

  /** A tooltip for the item under the pointer, on the side with more room. */
  hover(painter, x, y) {
    const { scene, camera, evidence } = this.player;
    const { tooltip } = this.parts;
    const { canvas, frame } = painter;
    const { item, community } = painter.hit(x, y);
    canvas.classList.toggle("pointing", (item ?? community) !== undefined);
    tooltip.hidden = item === undefined;
    if (tooltip.hidden) return;
    const ratings = plural(frame.ratings[frame.slot[item]], scene.voter);
    const link = frame === this.player.frame && evidence.get(item);
    tooltip.replaceChildren(
      element("strong", {}, scene.labels[item]),
      element("small", {}, this.swatch(frame.communityOf(item)), ` ${scene.name(frame.communityOf(item))} · ${ratings}`),
      element("small", {}, link ? `This link: ${link}` : ""),
    );
    const [leftward, upward] = [x > camera.width / 2, y > camera.height / 2];
    tooltip.style.left = `${canvas.parentElement.offsetLeft + x + (leftward ? -12 : 12)}px`;
    tooltip.style.top = `${canvas.parentElement.offsetTop + y + (upward ? -8 : 8)}px`;
    tooltip.style.translate = `${leftward ? -100 : 0}% ${upward ? -100 : 0}%`;
  }
}
