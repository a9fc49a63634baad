// Conveniences for forms and tables. Every page works without them.

import { download } from "./fetching.js";
import "./view.js";

/** How long a copy button shows whether it has worked. */
const FEEDBACK_MILLISECONDS = 3000;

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
    if (!link.dataset.copy) continue;
    // The link stays in the page, so that it follows the filter.
    link.after(copyButton(link.dataset.copy, () => download(link.href)));
    link.hidden = true;
  }
  for (const command of document.querySelectorAll("pre.command")) {
    command.after(copyButton("Copy", async () => command.textContent));
  }
}
