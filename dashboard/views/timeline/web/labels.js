// Community names and item titles on the canvas, most important first and never overlapping.

import { overlap, shortened } from "./shared.js";

const PIXELS_PER_TITLE = 14000;
const LEAST_NAMED = 0.012;
const SIDES = [[0, -1], [0, 1], [1, 0], [-1, 0], [0.7, -0.7], [-0.7, -0.7], [0.7, 0.7], [-0.7, 0.7], [0, 0]];

export class Labels {
  constructor(painter) {
    this.painter = painter;
    this.context = painter.context;
    this.taken = [];
  }

  paint() {
    const { scene, frame, camera, chosen, spotlit, picks, textSize } = this.painter;
    Object.assign(this.context, { textBaseline: "middle", textAlign: "center" });
    const shown = (item) => frame.has(item) && this.painter.lit(frame, item);
    if (chosen !== null && shown(chosen)) this.title(chosen, 700);
    const starred = picks?.recommended.filter(shown) ?? [];
    for (const item of starred) this.taken.push(this.around(item, 0.8 * textSize));
    for (const item of starred) {
      if (item !== chosen) this.title(item, 700, `${picks.recommended.indexOf(item) + 1}. `);
    }
    const { few } = frame;
    if (few) for (const item of frame.items) this.taken.push(this.around(item, 0.7 * this.painter.radius[item]));
    const project = camera.projection;
    this.circles = frame.communities.map(({ id, disc }) => [...project(disc), disc[2] * camera.scale, id]);
    const notable = (id) => scene.colour(id) && frame.entry(id).size >= LEAST_NAMED * frame.itemTotal;
    const named = (id) => (spotlit ? spotlit.has(id) : notable(id) || camera.zoom > 2);
    for (const circle of chosen === null ? this.circles : []) {
      if (!named(circle[3])) continue;
      const lines = scene.lines(circle[3]).filter(Boolean);
      if (!this.name(circle, lines, 1.6 * textSize)) this.name(circle, lines.slice(0, 1), 3 * textSize + circle[2]);
    }

    // A disc gets as many titles as it has room for, so that none is buried in text.
    const per = PIXELS_PER_TITLE * (textSize / 12) ** 2 * (spotlit ? 0.4 : picks ? 3 : 1);
    const least = few ? Infinity : spotlit ? 2 : 0;
    const room = new Map(this.circles.map(([, , radius, id]) => [id, least + (Math.PI * radius ** 2) / per]));
    let tries = 300;
    for (const item of chosen === null ? frame.items : this.painter.near) {
      if (item === chosen || starred.includes(item) || !shown(item)) continue;
      const community = frame.communityOf(item);
      if ((chosen === null && room.get(community) < 1) || !this.onStage(this.around(item, 0))) continue;
      if (!tries--) break;
      if (this.title(item, 400)) room.set(community, room.get(community) - 1);
    }
  }

  /** A community's name, on whichever side of its disc covers the least, if that is `tolerable`. */
  name([x, y, radius, id], words, tolerable) {
    const { context, painter } = this;
    const { theme, textSize, camera } = painter;
    const size = textSize * (painter.spotlit?.has(id) ? 1.15 : 1);
    const fonts = [`700 ${size}px ${theme.font}`, `400 ${size * 0.95}px ${theme.font}`];
    const lines = words.map((line) => shortened(line, camera.width < 500 ? 22 : 28));
    const widths = lines.map((line, row) => Object.assign(context, { font: fonts[row] }).measureText(line).width);
    const [width, height] = [Math.max(...widths) + 8, size * 1.12 * lines.length + 2];
    const boxes = SIDES.map(([right, down], rank) => {
      const left = x + right * radius + ((Math.sign(right) - 1) * width) / 2;
      const top = y + down * radius + ((Math.sign(down) - 1) * height) / 2;
      const nudged = right ? left : Math.min(Math.max(left, 0), camera.width - width);
      const box = [Math.abs(nudged - left) < width / 2 ? nudged : left, top, width, height];
      const covered = this.circles.reduce((sum, circle) => sum + intrusion(box, circle), 0);
      return Object.assign(box, { cost: covered + rank, community: id, right, down });
    });
    const box = this.claim(boxes.filter(({ cost }) => cost <= tolerable).sort((a, b) => a.cost - b.cost));
    if (!box) return false;
    const inks = [`color-mix(in srgb, ${painter.colourOf(id)} 68%, ${theme.text})`, theme.text];
    const lag = painter.reach(id) - radius; // a name rides on the rim while its disc grows or shrinks
    const [centre, top] = [box[0] + width / 2 + box.right * lag, box[1] + 1 + box.down * lag];
    context.globalAlpha = painter.from?.entry(id) ? 1 : painter.blend;
    lines.forEach((line, row) => {
      context.font = fonts[row];
      this.write(line, centre, top + size * 1.12 * (row + 0.5), inks[row]);
    });
    return true;
  }

  /** Text with a halo, which keeps it legible over links and items. */
  write(text, x, y, fillStyle) {
    const { context, painter } = this;
    Object.assign(context, { strokeStyle: painter.theme.background, fillStyle, lineWidth: painter.textSize / 3.2 });
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }

  /** An item's title on whichever side is free. Says whether one was. */
  title(item, weight, prefix = "") {
    const { context, painter } = this;
    const { theme, scene, textSize } = painter;
    context.font = `${weight} ${weight > 400 || painter.frame.few ? textSize : textSize - 1}px ${theme.font}`;
    const text = prefix + shortened(scene.labels[item].replace(/ \(\d{4}\)$/, ""), 26);
    const [width, height] = [context.measureText(text).width + 4, textSize + 2];
    const gap = Math.max(painter.radius[item] + 1, weight > 400 ? textSize + 1 : 0);
    const [x, y] = [painter.x[item], painter.y[item]];
    const box = this.claim([
      [x + gap, y - height / 2, width, height],
      [x - gap - width, y - height / 2, width, height],
      [x - width / 2, y - gap - height, width, height],
      [x - width / 2, y + gap, width, height],
    ]) ?? (painter.frame.few && [x - width / 2, y - height / 2]);
    if (!box) return false;
    this.taken.push(this.around(item, 0.7 * painter.radius[item]));
    context.globalAlpha = painter.blend ** 4;
    this.write(text, box[0] + width / 2, box[1] + height / 2, theme.text);
    return true;
  }

  around(item, reach) {
    return [this.painter.x[item] - reach, this.painter.y[item] - reach, 2 * reach, 2 * reach];
  }

  onStage([left, top, width, height]) {
    const { camera } = this.painter;
    return left >= 0 && top >= 0 && left + width <= camera.width && top + height <= camera.height;
  }

  /** Take the first of the boxes that is on the stage and free. */
  claim(boxes) {
    const free = (box) => this.onStage(box) && !this.taken.some((other) => overlap(box, other));
    const box = boxes.find(free);
    if (box) this.taken.push(box);
    return box;
  }

  communityAt(x, y) {
    return this.taken.find((box) => "community" in box && overlap(box, [x, y, 0, 0]))?.community;
  }
}

/** How many pixels a box reaches into a circle. */
function intrusion([left, top, width, height], [x, y, radius]) {
  const gap = Math.hypot(Math.max(left - x, x - left - width, 0), Math.max(top - y, y - top - height, 0));
  return Math.max(radius - gap, 0);
}
