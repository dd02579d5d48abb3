// The snapshots as the player holds them, and what changes from one to another.
// `payload.py` describes the data.

const FEW_ITEMS = 40;

export class Scene {
  renamed = {};

  constructor(payload) {
    Object.assign(this, payload);
    this.itemById = new Map(this.ids.map((id, item) => [id, item]));
    this.frames = this.frames.map((frame) => new Frame(frame, this.ids.length));
    this.last = this.frames.length - 1;
  }

  /** The colour of a community, or null for one of the small ones. */
  colour(community) {
    return this.colours[community] ?? null;
  }

  /** Take what the page has learnt since: the visitor's own names, and each snapshot's checks. */
  learn({ renamed, checks }) {
    this.renamed = renamed;
    this.frames.forEach((frame, step) => (frame.checks = checks?.[step]));
  }

  name(community) {
    return this.renamed[community] ?? this.names[community];
  }

  /** A community's name as two lines: what sets it apart, and its leading title. */
  lines(community) {
    const [trait, ...title] = this.name(community).split(" · ");
    return [trait, title.join(" · ")];
  }

  /** The step nearest to `step` at which an item is drawn. */
  nearestStep(item, step) {
    return this.nearest(step, (frame) => frame.has(item));
  }

  /** The step nearest to `step` at which a community is alive. */
  nearestLife(community, step) {
    return this.nearest(step, (frame) => frame.entry(community));
  }

  nearest(step, suits) {
    const steps = [...this.frames.keys()].filter((other) => suits(this.frames[other]));
    return steps.sort((a, b) => Math.abs(a - step) - Math.abs(b - step))[0] ?? step;
  }
}

/** One snapshot. `items` runs from the most to the least popular; `slot` is its inverse. */
class Frame {
  constructor(frame, itemCount) {
    Object.assign(this, frame);
    this.itemCount = itemCount;
    this.slot = new Int32Array(itemCount).fill(-1);
    this.items.forEach((item, slot) => (this.slot[item] = slot));
    const { links, community } = this;
    this.crossing = links.filter((slot, end) => end % 2 && community[slot] !== community[links[end - 1]]).length;
    this.entries = new Map(this.communities.map((entry) => [entry.id, entry]));
  }

  /** Whether there is room to label every item, and to follow every link. */
  get few() {
    return this.items.length <= FEW_ITEMS;
  }

  has(item) {
    return this.slot[item] >= 0;
  }

  communityOf(item) {
    return this.community[this.slot[item]];
  }

  members(community) {
    return this.items.filter((_, slot) => this.community[slot] === community);
  }

  /** A community's id, size and disc in this frame, if it is alive. */
  entry(community) {
    return this.entries.get(community);
  }

  /** Links as pairs of items, by a key that is the same in every frame. */
  get pairs() {
    if (!this.cachedPairs) {
      this.cachedPairs = new Map();
      for (let end = 0; end < this.links.length; end += 2) {
        const a = this.items[this.links[end]];
        const b = this.items[this.links[end + 1]];
        this.cachedPairs.set(Math.min(a, b) * this.itemCount + Math.max(a, b), [a, b]);
      }
    }
    return this.cachedPairs;
  }

  neighbours(item) {
    const touching = [...this.pairs.values()].filter((pair) => pair.includes(item));
    return touching.map(([a, b]) => (a === item ? b : a));
  }

  /** What differs from another frame. The last answer is kept, as a transition asks many times. */
  since(other) {
    if (this.cachedChange?.other !== other) {
      const links = (frame, against, shared) =>
        [...frame.pairs].filter(([key]) => against.pairs.has(key) === shared).map(([, l]) => l);
      this.cachedChange = {
        other,
        newItems: this.items.filter((item) => !other.has(item)),
        lostItems: other.items.filter((item) => !this.has(item)),
        keptLinks: links(this, other, true),
        newLinks: links(this, other, false),
        lostLinks: links(other, this, false),
      };
    }
    return this.cachedChange;
  }
}
