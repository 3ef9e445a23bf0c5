/** Hands a file to the browser's downloads. */
export function download(name: string, contents: Blob): void {
  // Typed as bytes, so that the browser never shows it as a page of this origin.
  const url = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
