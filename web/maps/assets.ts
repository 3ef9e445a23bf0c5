/** One of the built files that the server has beside the page. */
export async function fetchAsset(path: string): Promise<Blob> {
  const response = await fetch(`assets/${path}`).catch(() => undefined);
  if (!response?.ok) throw new Error(`${path} could not be loaded. Is the server still running?`);
  return response.blob();
}
