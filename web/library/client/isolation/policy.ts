/** Content security policies that a page gives itself. Once added, one cannot be taken back. */

/** A policy has no way to write an IPv6 address, so there the page's own origin stands in. */
export function policySource({ origin, hostname, pathname }: URL): string {
  if (hostname.includes(":")) return "'self'";
  return origin + pathname.replace(/[;,]/g, encodeURIComponent);
}

export function addPolicy(page: Document, directives: string[]): void {
  const meta = { httpEquiv: "Content-Security-Policy", content: directives.join("; ") };
  page.head.append(Object.assign(page.createElement("meta"), meta));
}
