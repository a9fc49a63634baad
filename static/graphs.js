// Hover for the commit, drag to zoom, click to compare. From the keyboard: the arrow keys, and Enter.

/** @typedef {[x: number, y: number, place: number, value: number]} Point */
/** @typedef {[hash: string, subject: string, date: string]} Commit */

/** A pointer that has moved fewer pixels than this has clicked. */
const LEAST_DRAG = 6;

const page = document.getElementById("graphs");
/** @type {Record<number, Commit>} */
const commits = JSON.parse(page?.dataset.commits ?? "{}");

/**
 * @param {HTMLElement} parent
 * @param {string} className
 */
function overlay(parent, className) {
  const element = parent.appendChild(document.createElement("div"));
  element.className = className;
  element.hidden = true;
  return element;
}

/**
 * Goes to the page that the server names in `data-KEY`, for these points' commits.
 * @param {"here" | "compare"} key
 * @param {Record<string, Point>} ends
 */
function go(key, ends) {
  const url = new URL(page?.dataset[key] ?? "", location.href);
  for (const [name, point] of Object.entries(ends)) url.searchParams.set(name, commits[point[2]]?.[0] ?? "");
  location.assign(url);
}

/**
 * @param {Point} point
 * @param {string} unit
 */
function describe([, , place, value], unit) {
  const [hash, subject, date] = commits[place] ?? ["", "", ""];
  const digits = { maximumSignificantDigits: Number.isInteger(value) ? 16 : 5 };
  const figure = unit === "%" ? `${(value * 100).toFixed(2)}%` : `${value.toLocaleString("en", digits)} ${unit}`;
  return `${figure}\n${hash.slice(0, 10)} ${date}\n${subject}`;
}

class Graph {
  /**
   * @param {HTMLElement} figure
   * @param {SVGSVGElement} svg
   */
  constructor(figure, svg) {
    this.figure = figure;
    this.svg = svg;
    /** @type {Point[]} */
    this.points = JSON.parse(figure.dataset.points ?? "[]");
    this.selection = overlay(figure, "selection");
    this.dot = overlay(figure, "dot");
    this.tip = overlay(figure, "tip");
    this.index = this.points.length - 1;
    /** @type {{ index: number, x: number } | undefined} */
    this.start = undefined;
  }

  /** Pixels on the screen for each of the drawing's own. */
  get scale() {
    return this.svg.getBoundingClientRect().width / this.svg.viewBox.baseVal.width;
  }

  /**
   * Height counts a little, so that a spike can be picked from among its neighbours.
   * @param {PointerEvent} event
   */
  nearest(event) {
    const [box, scale] = [this.svg.getBoundingClientRect(), this.scale];
    const [x, y] = [(event.clientX - box.left) / scale, (event.clientY - box.top) / scale];
    const distances = this.points.map((point) => Math.abs(point[0] - x) + Math.abs(point[1] - y) / 20);
    return distances.indexOf(Math.min(...distances));
  }

  /** @param {number} index */
  show(index) {
    const point = this.points[index];
    if (!point) return;
    this.index = index;
    const x = point[0] * this.scale;
    Object.assign(this.dot.style, { left: `${x}px`, top: `${point[1] * this.scale}px` });
    this.tip.textContent = describe(point, this.figure.dataset.unit ?? "");
    const width = this.figure.clientWidth;
    const isLeft = x < width / 2;
    Object.assign(this.tip.style, { left: isLeft ? `${x + 12}px` : "", right: isLeft ? "" : `${width - x + 12}px` });
    this.dot.hidden = this.tip.hidden = false;
    const from = this.start && this.points[this.start.index];
    this.selection.hidden = !from;
    if (from) {
      const other = from[0] * this.scale;
      Object.assign(this.selection.style, { left: `${Math.min(x, other)}px`, width: `${Math.abs(x - other)}px` });
    }
  }

  hide() {
    this.start = undefined;
    this.dot.hidden = this.tip.hidden = this.selection.hidden = true;
  }

  compare() {
    const to = this.points[this.index];
    if (to) go("compare", { to });
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button !== 0) return;
    this.start = { index: this.nearest(event), x: event.clientX };
    this.figure.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  release(event) {
    const start = this.start;
    if (!start) return;
    this.start = undefined;
    // A finger cannot hover, so its first tap on a point only shows it.
    const wasShown = event.pointerType !== "touch" || (!this.tip.hidden && this.index === start.index);
    this.show(this.nearest(event));
    const [from, to] = [Math.min, Math.max].map((pick) => this.points[pick(start.index, this.index)]);
    if (Math.abs(event.clientX - start.x) < LEAST_DRAG) {
      if (wasShown) this.compare();
    } else if (from && to && from !== to) {
      go("here", { from, to });
    }
  }

  listen() {
    const figure = this.figure;
    figure.tabIndex = 0;
    figure.addEventListener("pointerdown", (event) => this.press(event));
    figure.addEventListener("pointermove", (event) => this.show(this.nearest(event)));
    figure.addEventListener("pointerup", (event) => this.release(event));
    figure.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.hide());
    figure.addEventListener("pointercancel", () => this.hide());
    figure.addEventListener("blur", () => this.hide());
    figure.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (step && !event.altKey) {
        event.preventDefault();
        this.show(this.tip.hidden ? this.index : this.index + step);
      } else if (event.key === "Enter") {
        this.compare();
      }
    });
  }
}

for (const figure of page?.querySelectorAll("figure") ?? []) {
  const svg = figure.querySelector("svg");
  if (svg) new Graph(figure, svg).listen();
}
