// Keeps the page of a job up to date until the job has ended.

import { fetchPage } from "./fetching.js";

const POLL_MILLISECONDS = 2000;

/** @param {Document} page */
function adopt(page) {
  const job = page.getElementById("job");
  if (!job?.hasAttribute("data-pending")) return location.reload();
  document.getElementById("job")?.replaceWith(job);
  document.getElementById("output")?.toggleAttribute("hidden", page.getElementById("output")?.hidden === true);
  // Only the text is replaced, so that a reader who has scrolled up stays there.
  const output = document.querySelector("#output pre");
  const text = page.querySelector("#output pre")?.textContent ?? "";
  if (output && output.textContent !== text) output.textContent = text;
}

async function poll() {
  // If the server does not answer, the next poll tries again.
  if (!document.hidden) await fetchPage(location.href).then(adopt, () => {});
  setTimeout(poll, POLL_MILLISECONDS);
}

setTimeout(poll, POLL_MILLISECONDS);
