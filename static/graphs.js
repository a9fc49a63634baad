// Hover for the commit, drag to zoom, click to compare. From the keyboard: the arrow keys, and Enter.

/** @typedef {[x: number, y: number, position: number, value: number]} Point */
/** @typedef {[hash: string, subject: string, date: string]} Commit */

/** A pointer that has moved fewer pixels than this has clicked, and not dragged. */
const MIN_DRAG_PIXELS = 6;
/** In the search for the nearest point, a vertical distance counts this much less than a horizontal distance. */
const VERTICAL_DISCOUNT = 20;
const TOOLTIP_GAP_PIXELS = 12;
const SHORT_HASH_LENGTH = 10;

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
function navigate(key, ends) {
  const url = new URL(page?.dataset[key] ?? "", location.href);
  for (const [name, point] of Object.entries(ends)) url.searchParams.set(name, commits[point[2]]?.[0] ?? "");
  location.assign(url);
}

/**
 * @param {Point} point
 * @param {string} unit
 */
function describe([, , position, value], unit) {
  const [hash, subject, date] = commits[position] ?? ["", "", ""];
  const digits = { maximumSignificantDigits: Number.isInteger(value) ? 16 : 5 };
  const figure = unit === "%" ? `${(value * 100).toFixed(2)}%` : `${value.toLocaleString("en", digits)} ${unit}`;
  return `${figure}\n${hash.slice(0, SHORT_HASH_LENGTH)} ${date}\n${subject}`;
}

/** @param {PointerEvent} event */
function markAt({ target }) {
  return target instanceof Element ? target.closest(".mark-links a") : null;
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

  /** How many pixels on the screen one pixel of the drawing takes. */
  get scale() {
    return this.svg.getBoundingClientRect().width / this.svg.viewBox.baseVal.width;
  }

  /**
   * Returns the index of the point whose mark is under the pointer, or else of the nearest point. The height counts a
   * little, so that a spike can be picked.
   * @param {PointerEvent} event
   */
  nearest(event) {
    const position = markAt(event)?.getAttribute("data-position");
    const marked = this.points.findIndex((point) => String(point[2]) === position);
    if (marked >= 0) return marked;
    const box = this.svg.getBoundingClientRect();
    const x = (event.clientX - box.left) / this.scale;
    const y = (event.clientY - box.top) / this.scale;
    const distances = this.points.map(([left, top]) => Math.abs(left - x) + Math.abs(top - y) / VERTICAL_DISCOUNT);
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
    this.tip.style.left = isLeft ? `${x + TOOLTIP_GAP_PIXELS}px` : "";
    this.tip.style.right = isLeft ? "" : `${width - x + TOOLTIP_GAP_PIXELS}px`;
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
    if (to) navigate("compare", { to });
  }

  /** @param {PointerEvent} event */
  press(event) {
    // A mark is a link to its own change.
    if (event.button !== 0 || markAt(event)) return;
    this.start = { index: this.nearest(event), x: event.clientX };
    this.figure.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  release(event) {
    const start = this.start;
    if (!start) return;
    this.start = undefined;
    // A finger cannot hover, so the first tap on a point only shows the point's tooltip.
    const wasShown = event.pointerType !== "touch" || (!this.tip.hidden && this.index === start.index);
    this.show(this.nearest(event));
    const from = this.points[Math.min(start.index, this.index)];
    const to = this.points[Math.max(start.index, this.index)];
    if (Math.abs(event.clientX - start.x) < MIN_DRAG_PIXELS) {
      if (wasShown) this.compare();
    } else if (from && to && from !== to) {
      navigate("here", { from, to });
    }
  }

  listen() {
    const figure = this.figure;
    figure.tabIndex = 0;
    figure.addEventListener("pointerdown", (event) => this.press(event));
    figure.addEventListener("pointermove", (event) => this.show(this.nearest(event)));
    figure.addEventListener("pointerup", (event) => this.release(event));
    figure.addEventListener("pointerleave", (event) => {
      if (event.pointerType !== "touch") this.hide();
    });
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
