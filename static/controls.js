// Conveniences for forms and tables. Every page works without them.

/** How long a copy button shows whether it has worked. */
const FEEDBACK_MILLISECONDS = 3000;

/**
 * Hides the rows whose names lack the text. A matching benchmark keeps its files visible, and a matching file keeps
 * its benchmark visible.
 * @param {string} text
 */
function filterRows(text) {
  const search = text.trim().toLowerCase();
  for (const body of document.querySelectorAll(".result tbody")) {
    /** @type {HTMLTableRowElement | undefined} */
    let benchmark;
    let isBenchmarkFound = false;
    for (const row of body.querySelectorAll("tr")) {
      const isFound = row.cells[0]?.textContent.toLowerCase().includes(search) ?? false;
      if (!row.classList.contains("file")) {
        benchmark = row;
        isBenchmarkFound = isFound;
      }
      row.hidden = !isFound && !isBenchmarkFound;
      if (benchmark && isFound) benchmark.hidden = false;
    }
  }
}

/**
 * Makes a button that puts a text on the clipboard.
 * @param {string} label
 * @param {() => Promise<string>} read
 */
function copyButton(label, read) {
  const button = document.createElement("button");
  button.type = "button";
  button.textContent = label;
  button.addEventListener("click", async () => {
    try {
      // Safari accepts only a write that starts within the click.
      const text = read().then((text) => new Blob([text], { type: "text/plain" }));
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Could not copy";
    }
    setTimeout(() => {
      button.textContent = label;
    }, FEEDBACK_MILLISECONDS);
  });
  return button;
}

/** @param {string} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

document.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLInputElement && target.matches("[data-filter]")) filterRows(target.value);
});

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  if (target instanceof HTMLInputElement && target.dataset.all) {
    for (const box of document.querySelectorAll("input")) {
      if (box.name === target.dataset.all) box.checked = target.checked;
    }
  } else if (target.matches("[data-paired]")) {
    // Either both configs are named or neither is.
    for (const other of document.querySelectorAll("select")) {
      if (other.matches("[data-paired]") && !(other.value && target.value)) other.value = target.value;
    }
  } else if (target.matches("select, [type=checkbox]") && target.form?.matches("[data-live]")) {
    target.form.requestSubmit();
  }
});

for (const element of document.querySelectorAll("[data-scripted], [data-all]")) element.removeAttribute("hidden");

// Browsers offer the clipboard only over HTTPS and on localhost.
if (navigator.clipboard) {
  for (const link of document.querySelectorAll("a")) {
    if (link.dataset.copy) link.replaceWith(copyButton(link.dataset.copy, () => download(link.href)));
  }
  for (const command of document.querySelectorAll("pre.command")) {
    command.after(copyButton("Copy", async () => command.textContent));
  }
}
