/** `window.studio`: what the commands use of the page, beyond the socket. It is not public. */

import { openFile } from "./opening.ts";
import type { Studio } from "./studio.ts";

function toDataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

function pageIdOf({ session: { socket } }: Studio): Promise<string> {
  return new Promise((resolve, reject) => {
    const look = (): void => {
      if (socket.welcome) resolve(socket.welcome.pageId);
      else if (socket.trouble?.lasting) reject(new Error(socket.trouble.message));
    };
    socket.subscribe(look);
    look();
  });
}

export function offerToCommands(studio: Studio): void {
  const { hosts, runner } = studio.session;
  const offer = {
    get ready(): Promise<string> {
      return studio.ready.then(() => pageIdOf(studio));
    },
    async open(files: File[]): Promise<string[]> {
      const notes: string[] = [];
      for (const file of files) notes.push(...(await openFile(studio, file)));
      return notes;
    },
    configure({ allowHosts = [], timeout }: { allowHosts?: string[]; timeout?: number }): void {
      for (const host of allowHosts) hosts.allow(host);
      runner.seconds = timeout ?? runner.seconds;
    },
    png: async (): Promise<string> => toDataUrl(await studio.call("exportPng")),
    async style(name: string): Promise<{ path: string; base64: string }[]> {
      const files = await studio.call("exportStyle", name);
      return Promise.all(
        files.map(async ({ path, blob }) => ({
          path,
          base64: (await toDataUrl(blob)).split(",")[1] ?? "",
        })),
      );
    },
    core: studio,
  };
  Object.assign(window, { studio: offer });
}
