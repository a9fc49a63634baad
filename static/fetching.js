// Reading from the server.

/** @param {string | URL} url */
export async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

/** @param {string | URL} url */
export async function fetchPage(url) {
  return new DOMParser().parseFromString(await download(url), "text/html");
}
