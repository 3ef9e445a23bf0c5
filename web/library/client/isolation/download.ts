/** Downloads a whole file, follows its redirects among allowed hosts, and says why it could not. */

import { factError } from "../../runtime/codes.ts";
import { ANONYMOUS, bodyOf, type Hosts } from "./hosts.ts";

export interface DownloadOptions {
  signal?: AbortSignal | undefined;
  /** Shown in the question about its host, such as the terms of use. */
  note?: string | undefined;
  /** Where this host is known to keep its files, as a policy names hosts. Say so in `note`. */
  via?: string | undefined;
  /** The person gave this very address to a command, so its host need not be allowed for all. */
  isGiven?: boolean | undefined;
  /** Asks even about a host that was refused before. */
  asksAgain?: boolean | undefined;
  onProgress?: ((share: number) => void) | undefined;
}

export interface Downloaded {
  status: number;
  /** The header `Content-Disposition`, where the host lets it be read. */
  disposition: string | null;
  body: Blob;
}

/**
 * A page cannot see where a redirect leads before it is followed. A policy can, so this is an empty
 * frame whose `fetch` reaches only `hosts`.
 */
function frameFor(hosts: string[]): HTMLIFrameElement {
  const sources = hosts
    .filter((host) => /^[\w*.:-]+$/.test(host))
    .map((host) => (host.includes(":") ? host : `${host}:*`))
    .flatMap((host) => [`http://${host}`, `https://${host}`]);
  const frame = Object.assign(document.createElement("iframe"), { hidden: true });
  const policy = {
    httpEquiv: "Content-Security-Policy",
    content: `connect-src ${sources.join(" ")}`,
  };
  document.head.append(frame);
  frame.contentDocument?.head.append(Object.assign(document.createElement("meta"), policy));
  return frame;
}

function permit(hosts: Hosts, url: URL, { note, signal, asksAgain }: DownloadOptions) {
  if (asksAgain) hosts.reconsider(url.host);
  return hosts.permit(url, note, signal);
}

async function responseFrom(hosts: Hosts, within: Window, url: URL, options: DownloadOptions) {
  const { signal, asksAgain } = options;
  const attempt = (page: Window, init?: RequestInit) =>
    page
      .fetch(url.href, { ...ANONYMOUS, cache: "no-store", signal: signal ?? null, ...init })
      .catch(() => void signal?.throwIfAborted());
  const { host } = url;
  const direct = await attempt(within);
  if (direct) return direct;
  // A browser gives one error for all causes, so two more requests tell them apart.
  if (await attempt(within, { mode: "no-cors" })) throw factError("host-closed", { host });
  if ((await attempt(within, { redirect: "manual" }))?.type !== "opaqueredirect")
    throw factError("host-silent", { host });
  const subject = { kind: "host", url: url.href, isRedirect: true } as const;
  if (!hosts.asks) throw factError("host-redirects", { host });
  if (!(await hosts.questions.ask(subject, signal))) throw factError("redirect-refused", { host });
  const followed = await attempt(window);
  if (!followed) throw factError("redirect-closed", { host });
  await permit(hosts, new URL(followed.url), { signal, asksAgain });
  return followed;
}

export async function download(
  hosts: Hosts,
  address: string,
  options: DownloadOptions,
): Promise<Downloaded> {
  const { signal, via, isGiven, onProgress } = options;
  const url = new URL(address);
  if (!isGiven) await permit(hosts, url, options);
  const frame = frameFor([url.host, ...hosts.allowed, via ?? ""]);
  try {
    const response = await responseFrom(hosts, frame.contentWindow as Window, url, options);
    const { status, headers } = response;
    const body = await bodyOf(response, url, onProgress).finally(() => signal?.throwIfAborted());
    return { status, disposition: headers.get("content-disposition"), body };
  } finally {
    frame.remove();
  }
}
