// Keeps the filter and the picked commits in the page's address, and the controls in step with the figures.

import { fetchPage } from "./fetching.js";

const filter = document.querySelector("input[data-filter]");
/** The text by which the server has filtered the tables. The rows that lack it are not in the page. */
let servedSearch = filter instanceof HTMLInputElement ? filter.defaultValue.toLowerCase() : "";

/**
 * @param {string} address
 * @param {string} name
 * @param {string} value An empty value removes the parameter.
 */
function withParameter(address, name, value) {
  const url = new URL(address);
  if (value) url.searchParams.set(name, value);
  else url.searchParams.delete(name);
  return url.href;
}

/**
 * Puts a control's value into the page's address, and into the links to other views of the same page.
 * @param {HTMLInputElement} control
 */
function remember({ name, value }) {
  history.replaceState(null, "", withParameter(location.href, name, value));
  for (const link of document.querySelectorAll("a")) {
    const isOtherView = link.pathname === location.pathname && link.search !== "";
    if (isOtherView && link.closest("main")) link.href = withParameter(link.href, name, value);
  }
}

/**
 * Hides the rows whose names lack the text. A matching benchmark keeps its files visible, and a matching file keeps
 * its benchmark visible.
 * @param {string} search
 */
function hideRows(search) {
  for (const result of document.querySelectorAll(".result")) {
    /** @type {HTMLTableRowElement | undefined} */
    let benchmark;
    let isBenchmarkFound = false;
    for (const row of result.querySelector("tbody")?.rows ?? []) {
      const isFound = (row.dataset.name ?? row.cells[0]?.textContent ?? "").toLowerCase().includes(search);
      if (!row.classList.contains("file")) {
        benchmark = row;
        isBenchmarkFound = isFound;
      }
      row.hidden = !isFound && !isBenchmarkFound;
      if (benchmark && isFound) benchmark.hidden = false;
    }
    const isFiltered = result.matches("[data-filtered], :has(tr[hidden])");
    result.querySelector(".filtered")?.toggleAttribute("hidden", !isFiltered);
  }
}

/** @param {HTMLInputElement} input */
async function applyFilter(input) {
  input.defaultValue = input.value;
  remember(input);
  if (!input.value.toLowerCase().includes(servedSearch)) {
    servedSearch = "";
    const tables = (await fetchPage(withParameter(location.href, input.name, ""))).getElementById("tables");
    if (tables) document.getElementById("tables")?.replaceWith(tables);
    remember(input);
  }
  hideRows(input.value.trim().toLowerCase());
}

/** @param {HTMLInputElement} radio */
function pick(radio) {
  for (const other of document.getElementsByName(radio.name)) other.toggleAttribute("checked", other === radio);
  remember(radio);
  for (const label of document.querySelectorAll(".picked:not(:has(:checked))")) label.remove();
}

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  if (target === filter) applyFilter(target).catch(() => location.reload());
  else if (target.type === "radio") pick(target);
});

// After Back, the browser shows the old figures, but the controls as they were when the reader left.
window.addEventListener("pageshow", ({ persisted }) => {
  for (const form of document.forms) {
    if (persisted && form.matches("[data-live]")) form.reset();
  }
});
