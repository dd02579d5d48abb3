// The player: it holds every snapshot, so stepping, playing and selecting need no server.
// `messenger.js` carries its view to the page, and `remote.js` carries the page's view to it.

import { Camera } from "./camera.js";
import { Messenger, STILL_MS } from "./messenger.js";
import { Painter } from "./painter.js";
import { Panel } from "./panel.js";
import { savePicture } from "./picture.js";
import { Scene } from "./scene.js";
import { Search } from "./search.js";
import { board, PAGE_SPOKE, PLAYER_CHANGED } from "./shared.js";

const TRANSITION_MS = 900;
const PLAY_MS = 2400;
const ZOOM_STEP = 1.6;
const SCENES_KEPT = 4;
const REMOTE_MS = 150;

class Player {
  step = 0;
  beside = null;
  item = null;
  community = null;
  marks = "";
  group = null;
  timer = null;
  started = -Infinity;
  aimed = -Infinity;
  scenes = new Map();
  closing = new AbortController();

  constructor(root) {
    this.root = root;
    this.parts = Object.fromEntries([...root.querySelectorAll("[data-part]")].map((p) => [p.dataset.part, p]));
    this.camera = new Camera();
    this.camera.resize(this.parts.pane.clientWidth, this.parts.pane.clientHeight);
    this.painter = new Painter(this.parts.canvas, this.camera);
    this.otherPainter = new Painter(this.parts.otherCanvas, this.camera);
    this.panel = new Panel(this);
    this.messenger = new Messenger(this, this.closing.signal);
    this.listen();
    this.search = new Search(this);
  }

  get frame() {
    return this.scene.frames[this.step];
  }

  /** The frame that changes are marked against. */
  get before() {
    return this.marks === "changes" ? this.scene.frames[this.beside ?? this.step - 1] : undefined;
  }

  get picks() {
    return this.picksAt(this.step);
  }

  picksAt(step) {
    return this.marks === "group" ? this.group?.[step] : undefined;
  }

  /** The selected community's items in the snapshots on show, or failing that in its nearest. */
  get followed() {
    const { scene, community, step, beside } = this;
    if (community === null) return null;
    const steps = [scene.nearestLife(community, step), beside ?? step];
    return new Set(steps.flatMap((at) => scene.frames[at].members(community)));
  }

  /** For each item linked to the selected one, the people behind that link, once the page has said. */
  get evidence() {
    const { scene, told } = this;
    const links = told?.step === this.step && told.item === scene.ids[this.item] ? told.links : [];
    return new Map(links.filter(([id]) => scene.itemById.has(id)).map(([id, people]) => [scene.itemById.get(id), people]));
  }

  get theme() {
    const { color: text, backgroundColor: background, fontFamily: font, fontSize } = getComputedStyle(this.root);
    return { text, background, font, size: parseFloat(fontSize), star: "#ffd23f" };
  }

  /** Take the payload (JSON in bytes, which open with its digest) if it is new. */
  load(bytes) {
    const opening = String(bytes.subarray(0, 64));
    if (opening === this.opening) return this.repaint();
    this.opening = opening;
    this.pause();
    this.scene = this.scenes.get(opening) ?? new Scene(JSON.parse(new TextDecoder().decode(bytes)));
    this.scenes = new Map([...this.scenes.set(opening, this.scene)].slice(-SCENES_KEPT));
    Object.assign(this, { step: this.scene.last, beside: null, item: null, community: null, group: null, started: -Infinity, following: false });
    Object.assign(this.camera, { bounds: this.scene.bounds, zoom: 1, left: 0, top: 0, flight: null });
    this.panel.load(this.scene);
    this.panel.drawTrack(this.scene);
    // The page's view of a new scene is usually a moment behind. Drawing before it would be wasted.
    if (board.view?.scene === this.scene.digest) this.follow();
    else setTimeout(() => this.following || this.refresh(), REMOTE_MS);
  }

  /** Take the page's view if its serial is new. If not it echoes a report, and may be behind. */
  follow = () => {
    const { view } = board;
    if (view?.scene === this.scene.digest) {
      this.group = view.group;
      this.told = view.evidence;
      this.scene.learn(view);
      this.panel.drawTrack(this.scene);
      if (!this.following || view.serial !== this.serial) {
        this.messenger.forget();
        this.pause();
        this.marks = view.marks;
        this.beside = view.beside;
        this.move(view.step, this.following);
        this.select(this.scene.itemById.get(view.item) ?? null, view.community);
      }
      const wantsPicture = view.pictures > this.pictures;
      Object.assign(this, { following: true, serial: view.serial, pictures: view.pictures });
      if (wantsPicture) savePicture(this);
      this.search.answer(view.search);
    }
    this.refresh();
  };

  /** When a transition that begins now counts as having started. */
  start(smoothly = true) {
    return smoothly && !matchMedia("(prefers-reduced-motion: reduce)").matches ? performance.now() : -Infinity;
  }

  move(step, smoothly) {
    if (step === this.step) return;
    // Once a followed community has gone, its items are all over the stage.
    if (this.frame.entry(this.community) && !this.scene.frames[step].entry(this.community)) this.aim(1);
    this.from = this.frame;
    this.started = this.start(smoothly);
    this.step = step;
    this.parts.tooltip.hidden = true;
  }

  /** Go to a step by hand. One that follows hard on the last is shown at once. */
  go(step) {
    this.pause();
    const hurried = performance.now() - (this.lastGo ?? -Infinity) < TRANSITION_MS / 2;
    this.lastGo = performance.now();
    this.move(Math.min(Math.max(step, 0), this.scene.last), !hurried);
    this.refresh();
    this.messenger.report(STILL_MS);
  }

  playOrPause() {
    if (this.timer || !this.scene.last) return this.go(this.step);
    const advance = () => {
      this.move(this.step === this.scene.last ? 0 : this.step + 1, true);
      if (this.step === this.scene.last) this.pause();
      this.refresh();
      this.messenger.report();
    };
    this.timer = setInterval(advance, PLAY_MS);
    this.parts.play.classList.add("playing");
    this.parts.play.ariaLabel = "Pause";
    advance();
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    this.parts.play.classList.remove("playing");
    this.parts.play.ariaLabel = "Play";
  }

  /** Select an item or a community. Choosing the same one again, or neither, clears it. */
  choose({ item = null, community = null }, delay = 0) {
    const again = item === this.item && community === this.community;
    this.select(again ? null : item, again ? null : community);
    this.refresh();
    this.messenger.report(delay);
  }

  /** The camera closes in on a community, and draws back when it is let go. */
  select(item, community) {
    const disc = this.beside === null && this.frame.entry(community)?.disc;
    if (disc) this.aim(this.camera.zoomFor(disc), disc);
    else if (this.community !== null) this.aim(1);
    Object.assign(this, { item, community });
  }

  /** Go to a community in a snapshot, as from the alluvial chart. The same one again is let go. */
  jump(step, community) {
    const again = step === this.step && community === this.community;
    this.go(step);
    this.select(null, again ? null : community);
    this.refresh();
    this.messenger.report();
  }

  /** Show a second snapshot beside this one, or with null stop doing so. */
  compare(beside) {
    this.beside = beside;
    this.aim(1);
    this.refresh();
    this.messenger.report();
  }

  aim(...goal) {
    this.camera.aim(...goal);
    this.aimed = this.start();
    this.repaint();
  }

  /** Select an item and bring it into sight, in the nearest snapshot that has it. */
  reveal(item) {
    this.go(this.scene.nearestStep(item, this.step));
    this.item = null;
    this.choose({ item }, STILL_MS);
    this.aim(1);
  }

  /** Move the selection through the items, from the most popular down. */
  browse(by) {
    const { items, slot } = this.frame;
    if (items.length) this.reveal(items.at((Math.max(slot[this.item] ?? -1, -1) + by) % items.length));
  }

  mark(marks) {
    this.marks = this.marks === marks ? "" : marks;
    this.refresh();
    this.messenger.report();
  }

  zoom(factor) {
    this.camera.zoomBy(factor);
    this.repaint();
  }

  toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.root.requestFullscreen?.();
  }

  /** The details are in a tab that may have to be opened first, so wait for them to be there. */
  showDetails() {
    this.messenger.report(0, true);
    const scrolled = () => {
      const details = document.querySelector(".st-key-timeline_details");
      details?.scrollIntoView({ behavior: "smooth", block: "center" });
      return details;
    };
    if (scrolled()) return;
    this.watcher?.disconnect();
    this.watcher = new MutationObserver(() => scrolled() && this.watcher.disconnect());
    this.watcher.observe(document.body, { childList: true, subtree: true });
  }

  refresh() {
    this.panel.refresh();
    this.repaint();
    dispatchEvent(new Event(PLAYER_CHANGED));
  }

  /** What a painter needs to draw a step. */
  picture(blend, step = this.step) {
    const { scene, from, item, community, followed, theme } = this;
    const before = step === this.step ? this.before : undefined;
    return { scene, frame: scene.frames[step], from, blend, before, picks: this.picksAt(step), item, community, followed, theme };
  }

  repaint() {
    this.request ??= requestAnimationFrame(() => {
      this.request = null;
      this.paint();
    });
  }

  paint() {
    if (!this.camera.width || !this.camera.height) return;
    const [blend, flown] = [this.started, this.aimed].map((start) => {
      const time = Math.min((performance.now() - start) / TRANSITION_MS, 1);
      return time * time * (3 - 2 * time);
    });
    this.camera.fly(flown);
    this.painter.paint(this.picture(blend));
    if (this.beside !== null) this.otherPainter.paint(this.picture(1, this.beside));
    this.parts.stage.classList.toggle("zoomed", this.camera.zoom > 1);
    this.parts.zoomOut.ariaDisabled = this.camera.zoom === 1;
    if (blend < 1 || flown < 1) this.repaint();
  }

  listen() {
    const { parts, root, camera } = this;
    const actions = {
      previous: () => this.go(this.step - 1),
      next: () => this.go(this.step + 1),
      play: () => this.playOrPause(),
      zoomIn: () => this.zoom(ZOOM_STEP),
      zoomOut: () => this.zoom(1 / ZOOM_STEP),
      changes: () => this.mark("changes"),
      group: () => this.mark("group"),
      compare: () => this.compare(this.beside === null ? this.frame.earlier : null),
      picture: () => savePicture(this),
      fullScreen: () => this.toggleFullScreen(),
    };
    for (const [part, action] of Object.entries(actions)) parts[part].onclick = action;
    parts.fullScreen.hidden = !document.fullscreenEnabled;
    parts.slider.oninput = () => this.go(parts.slider.valueAsNumber);
    parts.other.onchange = () => this.compare(Number(parts.other.value));
    parts.other.onkeydown = (event) => event.stopPropagation();

    const anywhere = {
      ArrowLeft: actions.previous,
      ArrowRight: actions.next,
      Home: () => this.go(0),
      End: () => this.go(this.scene.last),
      PageUp: actions.previous,
      PageDown: actions.next,
      Escape: () => this.choose({}),
      "+": actions.zoomIn,
      "=": actions.zoomIn,
      "-": actions.zoomOut,
      f: actions.fullScreen,
      "/": () => parts.query.focus(),
    };
    const onStage = {
      " ": actions.play,
      ArrowDown: () => this.browse(1),
      ArrowUp: () => this.browse(-1),
    };
    root.onkeydown = (event) => {
      const action = anywhere[event.key] ?? (event.target === parts.canvas && onStage[event.key]);
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };

    for (const painter of [this.painter, this.otherPainter]) {
      camera.follow(painter.canvas, {
        moved: () => this.repaint(),
        hovered: (x, y) => this.panel.hover(painter, x, y),
        clicked: (x, y) => this.choose(painter.hit(x, y)),
        ownsWheel: () => root.matches(":fullscreen"),
      });
    }
    this.resizer = new ResizeObserver(([{ contentRect }]) => {
      camera.resize(contentRect.width, contentRect.height);
      this.paint();
    });
    this.resizer.observe(parts.pane);
    addEventListener(PAGE_SPOKE, this.follow, { signal: this.closing.signal });
    document.fonts.ready.then(() => this.repaint());
  }

  close() {
    this.pause();
    this.messenger.forget();
    this.resizer.disconnect();
    this.watcher?.disconnect();
    this.closing.abort();
    if (board.player === this) delete board.player;
    delete this.root.player;
  }
}

export default function mount({ data, parentElement, setStateValue, setTriggerValue }) {
  const root = parentElement.querySelector(".player");
  const player = (root.player ??= new Player(root));
  player.messenger.send = (view) => setTriggerValue("view", view);
  player.search.ask = (query) => setStateValue("query", query);
  board.player = player;
  player.load(data);
  return () => player.close();
}
