// All that surrounds the canvas. Text reaches the page only as text nodes, never as markup.

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

class Panel {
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
    parts.transport.hidden = parts.track.hidden = parts.changes.hidden = !scene.last;
    [parts.first.textContent, parts.last.textContent] = scene.ends;
    for (const score of this.player.root.querySelectorAll("[data-term]")) {
      score.title = scene.terms[score.dataset.term];
    }
    const values = scene.frames.flatMap((frame) => (frame.modularity === null ? [] : [frame.modularity, frame.baseline]));
    const low = Math.floor(10 * Math.min(...values, 0.9)) / 10;
    const high = Math.ceil(10 * Math.max(...values, low + 0.05)) / 10;
    [parts.low.textContent, parts.high.textContent] = [low, high].map((end) => (values.length ? end.toFixed(1) : ""));
    const point = (step, measure) =>
      `${(100 * step) / (scene.last || 1)},${(100 * (high - scene.frames[step][measure])) / (high - low)}`;
    const known = (step) => (scene.frames[step]?.modularity ?? null) !== null;
    const steps = [...scene.frames.keys()].filter(known);
    for (const measure of ["modularity", "baseline"]) {
      const moves = steps.map((step) => `${known(step - 1) ? "L" : "M"}${point(step, measure)}h0`);
      parts[`${measure}Curve`].setAttribute("d", moves.join(""));
    }
    const strip = (step) =>
      `M${point(step - 1, "modularity")} ${point(step, "modularity")} ` +
      `${point(step, "baseline")} ${point(step - 1, "baseline")}Z`;
    parts.gap.setAttribute("d", steps.filter((step) => known(step - 1)).map(strip).join(""));
  }

  refresh() {
    const { parts, player } = this;
    const { scene, frame, step } = player;
    const part = (drawn, all, noun) => (drawn < all ? `${count(drawn)} of ` : "") + plural(all, noun);
    const cut = frame.items.length < frame.itemTotal || frame.links.length / 2 < frame.linkTotal;
    parts.period.textContent = parts.slider.ariaValueText = frame.label;
    parts.counts.textContent =
      `${cut ? "Drawing " : ""}${part(frame.items.length, frame.itemTotal, scene.noun)} · ` +
      part(frame.links.length / 2, frame.linkTotal, "link");
    parts.slider.value = step;
    parts.previous.ariaDisabled = step === 0;
    parts.next.ariaDisabled = step === scene.last;
    parts.modularity.textContent = frame.modularity?.toFixed(2) ?? "–";
    parts.baseline.textContent = frame.baseline?.toFixed(2) ?? "–";
    parts.coverage.textContent = `${Math.round(100 * frame.coverage)}%`;
    parts.empty.hidden = frame.items.length > 0;
    parts.empty.textContent = `No two ${scene.noun}s are linked here. Try a lower minimum, or a wider window.`;
    for (const marks of ["changes", "group"]) parts[marks].ariaPressed = player.marks === marks;
    parts.key.textContent = this.key();
    parts.caption.textContent = parts.caption.title = frame.event || scene.hint;
    const focused = player.root.getRootNode().activeElement?.dataset.focus;
    this.fillLegend();
    this.fillCard();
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
    return frame.has(item) ? scene.names[frame.communityOf(item)] : "Not drawn in this snapshot";
  }

  /** A button for each community. The small ones are folded into one row until that is pressed. */
  fillLegend() {
    const { player } = this;
    const { scene, frame } = player;
    const row = (id, [name, title], size, properties) => {
      const lines = element("span", { className: "name" }, element("span", {}, name), " ", element("small", {}, title));
      const button = element("button", properties, this.swatch(id), lines, element("span", { className: "size" }, count(size)));
      button.dataset.focus = id;
      return element("li", {}, button);
    };
    const entry = ({ id, size }) =>
      row(id, scene.lines(id), size, {
        title: scene.names[id],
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

  /** The chosen item or community, with a strip that has a cell for each snapshot. */
  fillCard() {
    const { player, parts } = this;
    const { scene, frame, item, community } = player;
    parts.card.hidden = item === null && community === null;
    if (parts.card.hidden) return;
    const cells = scene.frames.map((other) => {
      const id = item === null ? other.entry(community)?.id : other.communityOf(item);
      const cell = element("i", { className: other === frame ? "now" : "" });
      cell.title = `${other.label}: ${scene.names[id] ?? "not drawn"}`;
      if (id !== undefined) cell.style.background = scene.colour(id) ?? scene.small;
      return cell;
    });
    const size = frame.entry(community)?.size;
    const facts = item !== null ? this.home(item) : size ? plural(size, scene.noun) : "Not in this snapshot";
    const button = (className, text, properties) => {
      const node = element("button", { className, ...properties }, text);
      node.dataset.focus = className;
      return node;
    };
    parts.card.replaceChildren(
      element("strong", {}, item === null ? scene.names[community] : scene.labels[item]),
      element("small", {}, facts),
      element("div", { className: "history", hidden: !scene.last }, ...cells),
      button("more", "Details ↓", { onclick: () => player.showDetails() }),
      button("close", "✕", { ariaLabel: "Clear the selection", onclick: () => player.choose({}) }),
    );
  }

  /** A tooltip for the item under the pointer, on the side with more room. */
  hover(x, y) {
    const { scene, frame, painter, camera } = this.player;
    const { tooltip, canvas } = this.parts;
    const { item, community } = painter.hit(x, y);
    canvas.classList.toggle("pointing", (item ?? community) !== undefined);
    tooltip.hidden = item === undefined;
    if (tooltip.hidden) return;
    const ratings = plural(frame.ratings[frame.slot[item]], scene.voter);
    tooltip.replaceChildren(
      element("strong", {}, scene.labels[item]),
      element("small", {}, this.swatch(frame.communityOf(item)), ` ${this.home(item)} · ${ratings}`),
    );
    const [leftward, upward] = [x > camera.width / 2, y > camera.height / 2];
    tooltip.style.left = `${x + (leftward ? -12 : 12)}px`;
    tooltip.style.top = `${y + (upward ? -8 : 8)}px`;
    tooltip.style.translate = `${leftward ? -100 : 0}% ${upward ? -100 : 0}%`;
  }
}
