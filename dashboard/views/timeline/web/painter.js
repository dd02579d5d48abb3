// Draws a snapshot, or a moment between two, on a canvas. Whatever shares a style is one path.

import { Labels } from "./labels.js";
import { Links } from "./links.js";

export const TURN = 2 * Math.PI;
const DIMMED = 0.13;
const UNCHANGED = 0.5;
const SPOTLIT_SHARE = 0.1;

export class Painter {
  constructor(canvas, camera) {
    Object.assign(this, { canvas, camera });
    this.context = canvas.getContext("2d");
  }

  /**
   * `view` has: scene, frame; from and blend (0–1) during a transition; before (the frame that
   * changes are marked against) or picks (the group's marks); item; community, and followed
   * (the set of its items, which may now be elsewhere); and theme.
   */
  paint(view, density = devicePixelRatio) {
    const { canvas, context, camera } = this;
    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    Object.assign(this, view, { density });
    context.setTransform(density, 0, 0, density, 0, 0);
    context.globalAlpha = 1;
    context.fillStyle = this.theme.background;
    context.fillRect(0, 0, camera.width, camera.height);
    this.place();
    const links = new Links(this);
    if (!this.frame.few) links.paintBetween();
    this.paintTerritories();
    if (this.frame.few) links.paintBetween();
    links.paintWithin();
    this.paintItems();
    this.paintMarks();
    this.labels = new Labels(this);
    this.labels.paint();
  }

  /** Where each item is on the stage, how large, and which are in the spotlight. */
  place() {
    const { scene, frame, from, before, blend, camera } = this;
    const project = camera.projection;
    const unit = Math.min(Math.max(scene.spacing * camera.scale * camera.zoom ** -0.25, 3), 30);
    this.textSize = Math.min(Math.max(Math.sqrt(camera.width * camera.height) / 50, 0.8 * this.theme.size), 24);
    for (const key of ["x", "y", "homeX", "homeY", "radius"]) this[key] = new Float32Array(scene.ids.length);
    const put = (source, share, grown) =>
      source.items.forEach((item, slot) => {
        const { disc } = source.entry(source.community[slot]);
        const [[x, y], [homeX, homeY]] = [project(disc, source.x[slot], source.y[slot]), project(disc)];
        const part = share(item);
        this.x[item] += (x - this.x[item]) * part;
        this.y[item] += (y - this.y[item]) * part;
        this.homeX[item] += (homeX - this.homeX[item]) * part;
        this.homeY[item] += (homeY - this.homeY[item]) * part;
        this.radius[item] += ((unit * source.size[slot]) / 100 - this.radius[item]) * grown;
      });
    if (before) put(before, () => 1, 0);
    if (blend < 1) put(from, () => 1, 1);
    put(frame, (item) => (blend < 1 && from.has(item) ? blend : 1), blend);

    this.chosen = this.item !== null && frame.has(this.item) ? this.item : null;
    this.near = new Set(this.chosen === null ? [] : [this.chosen, ...frame.neighbours(this.chosen)]);
    this.spotlit = null;
    if (this.followed) {
      const homes = Map.groupBy([...this.followed].filter((item) => frame.has(item)), (item) => frame.communityOf(item));
      const main = [...homes].filter(([, items]) => items.length >= SPOTLIT_SHARE * this.followed.size);
      this.spotlit = new Set([this.community, ...main.map(([id]) => id)]);
    }
  }

  /** Whether an item of `frame` is at full strength. */
  lit(frame, item) {
    if (this.chosen !== null) return this.near.has(item);
    return !this.followed || this.followed.has(item) || frame.communityOf(item) === this.community;
  }

  colourOf(community) {
    return this.scene.colour(community) ?? this.scene.small;
  }

  /** The radius of a community's disc on the stage. */
  reach(community) {
    const { frame, from, blend } = this;
    const [was, is] = [blend < 1 ? from : frame, frame].map((f) => f.entry(community)?.disc[2] ?? 0);
    return (was + (is - was) * blend) * this.camera.scale;
  }

  /** A disc behind each community, which swells, shrinks and fades with it. A firm one has a solid rim. */
  paintTerritories() {
    const { camera, context, frame, from, blend } = this;
    const project = camera.projection;
    const leaving = blend < 1 ? from.communities.filter(({ id }) => !frame.entry(id)) : [];
    for (const { id, disc } of [...leaving, ...frame.communities]) {
      const dimmed = this.chosen !== null || (this.spotlit && !this.spotlit.has(id));
      context.beginPath();
      context.arc(...project(disc), this.reach(id), 0, TURN);
      for (const [colour, alpha] of [[this.theme.background, 0.8], [this.colourOf(id), dimmed ? 0.04 : 0.13]]) {
        Object.assign(context, { fillStyle: colour, globalAlpha: alpha });
        context.fill();
      }
      const firmness = frame.checks?.firmness[id];
      if (firmness === undefined) continue;
      const rim = new Path2D();
      rim.arc(...project(disc), this.reach(id), 0, TURN);
      this.stroke(rim, this.colourOf(id), dimmed ? 0.15 : 0.75, 1.3, firmness < this.scene.firm ? [3, 5] : []);
    }
  }

  paintItems() {
    const { context, frame, from, blend } = this;
    const fill = (source, items, alpha, scale) => {
      const byLight = Map.groupBy(items, (item) => this.lit(source, item));
      for (const lit of [false, true]) {
        const colour = (item) => this.colourOf(source.communityOf(item));
        for (const [key, group] of Map.groupBy(byLight.get(lit) ?? [], colour)) {
          context.fillStyle = key;
          context.strokeStyle = this.theme.background;
          context.lineWidth = 0.8;
          for (const item of group) {
            context.globalAlpha = alpha * (lit ? (this.before?.has(item) ? UNCHANGED : 1) : DIMMED);
            context.beginPath();
            context.arc(this.x[item], this.y[item], this.radius[item] * scale(item), 0, TURN);
            context.fill();
            if (lit && this.radius[item] > 3.5) context.stroke();
          }
        }
      }
    };
    if (blend < 1) fill(from, from.items, 1 - blend ** 2, (item) => (frame.has(item) ? 1 : 1 - blend));
    fill(frame, frame.items, blend, () => 1);
  }

  /** Rings on new items and crosses for lost ones; or the group's rated and recommended items. */
  paintMarks() {
    const { frame, before, picks, theme, blend, context } = this;
    const lit = (source, items) => items.filter((i) => source.has(i) && this.lit(source, i));
    const ring = (items, gap) => this.discs(items, (item) => this.radius[item] + gap);
    if (before && blend === 1) {
      const change = frame.since(before);
      this.stroke(ring(lit(frame, change.newItems), 1.8), theme.text, 0.85, 1);
      const crosses = new Path2D();
      for (const item of lit(before, change.lostItems)) {
        for (const slant of [-3, 3]) {
          crosses.moveTo(this.x[item] - 3, this.y[item] - slant);
          crosses.lineTo(this.x[item] + 3, this.y[item] + slant);
        }
      }
      this.stroke(crosses, theme.text, 0.55, 1.2);
    }
    if (picks) {
      this.stroke(ring(lit(frame, picks.rated), 0.6), theme.text, 0.85 * blend, 1.2);
      for (const item of lit(frame, picks.recommended)) {
        const star = this.star(item, Math.max(this.radius[item] + 4, this.textSize));
        this.stroke(star, theme.background, blend, 6);
        context.fillStyle = theme.star;
        context.fill(star);
        this.stroke(star, theme.text, blend, 1.3);
      }
    }
    if (this.chosen !== null) this.stroke(ring([this.chosen], 4), theme.text, 1, 2.2);
  }

  stroke(path, colour, alpha, width, dash = []) {
    const { context } = this;
    Object.assign(context, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
    context.globalAlpha = Math.min(alpha, 1);
    context.setLineDash(dash);
    context.stroke(path);
    context.setLineDash([]);
  }

  discs(items, radius) {
    const path = new Path2D();
    for (const item of items) {
      path.moveTo(this.x[item] + radius(item), this.y[item]);
      path.arc(this.x[item], this.y[item], radius(item), 0, TURN);
    }
    return path;
  }

  star(item, radius) {
    const path = new Path2D();
    for (let corner = 0; corner < 10; corner++) {
      const [angle, reach] = [(corner * TURN) / 10, corner % 2 ? radius * 0.48 : radius];
      path.lineTo(this.x[item] + reach * Math.sin(angle), this.y[item] - reach * Math.cos(angle));
    }
    path.closePath();
    return path;
  }

  /** The community whose name is at a point of the stage, or else the nearest item in reach. */
  hit(x, y) {
    const community = this.labels?.communityAt(x, y);
    if (community !== undefined) return { community };
    let [best, gap] = [{}, 9];
    for (const item of this.frame?.items ?? []) {
      const distance = Math.hypot(this.x[item] - x, this.y[item] - y) - this.radius[item];
      if (distance < gap) [best, gap] = [{ item }, distance];
    }
    return best;
  }
}
