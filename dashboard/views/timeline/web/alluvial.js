// The alluvial chart. It draws the shapes of `alluvial.py` from the player's scene, and follows
// the player's step and selection.

import { board, element, overlap, PLAYER_CHANGED, plural, shortened } from "./shared.js";

const AXIS_PIXELS = 42;
const TICK_PIXELS = 80;
const LINE_PIXELS = 15;
const LONGEST_NAME = 44;
const OUT_OF_SIGHT_MS = 400;

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

class Alluvial {
  constructor(parent) {
    this.caption = element("p", {});
    this.svg = shape("svg", { role: "img", "aria-label": "The communities over time. The changes are listed in words below." });
    this.root = element("div", {}, this.caption, element("div", { className: "scroller" }, this.svg));
    parent.append(this.root);
  }

  /** While the chart is out of sight, the player's own repaint goes first. */
  schedule = () => {
    clearTimeout(this.waiting);
    if (this.inSight) this.refresh();
    else this.waiting = setTimeout(this.refresh, OUT_OF_SIGHT_MS);
  };

  refresh = () => {
    const { scene } = board.player ?? {};
    const { clientWidth: width, clientHeight: height } = this.svg;
    if (!scene || !width) return;
    const drawn = JSON.stringify([scene.digest, scene.renamed, width]);
    if (drawn !== this.drawn) this.draw(scene, width, height);
    this.drawn = drawn;
    this.mark(board.player);
    // On a phone the chart is wider than the screen, and keeps the snapshot on show in sight.
    const scroller = this.svg.parentElement;
    if (this.step !== board.player.step) scroller.scrollLeft = this.x(board.player.step) - scroller.clientWidth / 2;
    this.step = board.player.step;
  };

  draw(scene, width, height) {
    const { bars, ribbons, rest } = scene.streams;
    const depth = Math.max(...bars.flat().map(([, top, share]) => top + share));
    const pitch = width / bars.length;
    const half = Math.min(0.14 * pitch, 12);
    const x = (step) => (step + 0.5) * pitch;
    const y = (share) => (share / depth) * (height - AXIS_PIXELS);
    const colour = (band) => scene.colour(band) ?? scene.small;
    Object.assign(this, { scene, x, y, pitch, height, toned: [] });
    this.name = (band) => (band === rest ? "Smaller or short-lived communities" : scene.name(band));
    this.caption.textContent =
      `A band is a community, as thick as its share of the ${scene.noun}s. Ribbons between bands are ` +
      `${scene.noun}s that move, often by chance. Click a bar to follow its community.`;

    const toned = (node, ...bands) => this.toned.push([node, bands]) && node;
    const flows = ribbons.flatMap((list, step) =>
      list.map(([source, target, start, was, end, becomes]) => {
        const [left, right] = [x(step - 1) + half, x(step) - half];
        const middle = (left + right) / 2;
        const curve = (from, to, side) => `C${middle},${y(from)} ${middle},${y(to)} ${side},${y(to)}`;
        const d = `M${left},${y(start)}${curve(start, end, right)}V${y(end + becomes)}${curve(end + becomes, start + was, left)}Z`;
        const kind = source === target ? "ribbon" : "ribbon crossing";
        return toned(shape("path", { d, fill: colour(source), class: kind }), source, target);
      }),
    );
    const posts = bars.flatMap((stack, step) =>
      stack.map(([band, top, share]) => {
        const { label, itemTotal } = scene.frames[step];
        const tip = shape("title", {}, `${this.name(band)}\n${plural(Math.round(share * itemTotal), scene.noun)}, ${label}`);
        const box = { x: x(step) - half, y: y(top), width: 2 * half, height: y(share) };
        const bar = shape("rect", { ...box, fill: colour(band), class: "bar" }, tip);
        bar.onclick = () => board.player.jump(step, band === rest ? null : band);
        return toned(bar, band);
      }),
    );
    const every = Math.ceil(TICK_PIXELS / pitch);
    const inside = (at) => Math.min(Math.max(at, TICK_PIXELS / 2.5), width - TICK_PIXELS / 2.5);
    const axis = (text, at, down) => shape("text", { x: at, y: height - AXIS_PIXELS + down, class: "axis" }, text);
    const ticks = scene.frames.flatMap(({ end }, step) => ((scene.last - step) % every ? [] : [axis(end, inside(x(step)), 14)]));
    this.playheads = shape("g", {});
    this.path = shape("g", {});
    const title = axis("Snapshot, by the end of its window", width / 2, 33);
    this.svg.replaceChildren(this.playheads, ...flows, ...posts, this.path, ...ticks, title);
    this.label(width);
  }

  /** Each name goes where its band is thickest, clear of the others. The shortest-lived go first. */
  label(width) {
    const { scene, x, y, pitch } = this;
    const { bands, bars, rest } = scene.streams;
    const taken = [];
    for (const band of [...bands.toReversed(), rest]) {
      const own = bars.map((stack) => stack.find(([id]) => id === band));
      if (!own.some(Boolean)) continue;
      const text = shape("text", { class: "name" }, shortened(this.name(band), LONGEST_NAME));
      this.svg.append(text);
      const length = text.getComputedTextLength() + 8;
      const reach = Math.round(length / pitch / 2);
      const places = own.flatMap((bar, step) => {
        if (!bar) return [];
        const middle = y(bar[1] + bar[2] / 2);
        const under = (near) => near && Math.min(middle - y(near[1]), y(near[1] + near[2]) - middle) >= LINE_PIXELS / 3;
        const fit = own.slice(Math.max(step - reach, 0), step + reach + 1).filter(under).length;
        const left = Math.min(Math.max(x(step) - length / 2, 0), width - length);
        return [0, -1, 1].map((nudge) => ({
          box: [left, middle + (nudge - 0.5) * LINE_PIXELS, length, LINE_PIXELS],
          merit: fit + bar[2] - 100 * Math.abs(nudge),
        }));
      });
      places.sort((a, b) => b.merit - a.merit);
      const { box } = places.find((place) => !taken.some((other) => overlap(place.box, other))) ?? places[0];
      taken.push(box);
      text.setAttribute("x", box[0] + length / 2);
      text.setAttribute("y", box[1] + LINE_PIXELS / 2);
      this.toned.push([text, [band]]);
    }
  }

  /** The snapshots on show, the selected band, and the path of a selection that has no band. */
  mark({ step, beside, item, community }) {
    const { scene, x, y, pitch, height } = this;
    const { bands, bars, rest } = scene.streams;
    const playhead = (at) => shape("rect", { x: x(at) - 0.4 * pitch, width: 0.8 * pitch, height: height - AXIS_PIXELS + 24, rx: 4, class: "playhead" });
    this.playheads.replaceChildren(...[step, beside].filter((at) => at !== null).map(playhead));

    const homes = scene.frames.map((frame) => (item === null ? frame.entry(community)?.id : frame.communityOf(item)));
    const route = homes.map((home) => (home === undefined || bands.includes(home) ? home : rest));
    const lit = new Set(route.filter((band) => band !== undefined));
    for (const [node, own] of this.toned) node.classList.toggle("dimmed", lit.size > 0 && !own.some((band) => lit.has(band)));

    const stops = route.map((band, at) => {
      const bar = bars[at].find(([id]) => id === band);
      return bar && !bands.includes(community) && [x(at), y(bar[1] + bar[2] * 0.8)];
    });
    const d = stops.map((stop, at) => (stop ? `${stops[at - 1] ? "L" : "M"}${stop}` : "")).join("");
    const dots = stops.filter(Boolean).map(([cx, cy]) => shape("circle", { cx, cy, r: 4, class: "stop" }));
    this.path.replaceChildren(shape("path", { d, class: "path" }), ...dots);
  }
}

export default function mount({ parentElement }) {
  const chart = (parentElement.chart ??= new Alluvial(parentElement));
  const watchers = [
    new ResizeObserver(chart.schedule),
    new IntersectionObserver((entries) => {
      chart.inSight = entries.at(-1).isIntersecting;
      chart.schedule();
    }),
  ];
  chart.release?.();
  for (const watcher of watchers) watcher.observe(chart.root);
  addEventListener(PLAYER_CHANGED, chart.schedule);
  chart.release = () => {
    for (const watcher of watchers) watcher.disconnect();
    removeEventListener(PLAYER_CHANGED, chart.schedule);
    clearTimeout(chart.waiting);
  };
  return chart.release;
}
