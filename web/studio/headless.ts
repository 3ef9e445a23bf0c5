/** `window.studio`: what the commands use of the page, beyond the socket. It is not public. */

import { dataUrlOf } from "./data-url.ts";
import { openFile } from "./opening.ts";
import type { PictureOptions } from "./publish/stage/picture.ts";
import type { Studio } from "./studio.ts";

function pageIdOf({ session }: Studio): Promise<string> {
  const { socket } = session;
  return new Promise((resolve, reject) => {
    const look = (): void => {
      if (socket.welcome) resolve(socket.welcome.pageId);
      else if (socket.trouble?.lasting) reject(new Error(socket.trouble.message));
      else return;
      stop();
    };
    const stop = session.subscribe(look);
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
    png: async (options?: PictureOptions): Promise<string> =>
      dataUrlOf(await studio.call("exportPng", options)),
    /** The style comes first, and has the notes on the export. */
    async style(name: string, address?: string | null) {
      const { styleFiles } = await import("./publish/commands.ts");
      const { files, notes } = await styleFiles(studio, name, { address: address ?? "" });
      return Promise.all(
        files.map(async ({ path, blob }, at) => ({
          path,
          base64: (await dataUrlOf(blob)).replace(/^.*,/, ""),
          notes: at === 0 ? notes : [],
        })),
      );
    },
    async page(): Promise<{ base64: string; notes: string[] }> {
      const { blob, notes } = await (await import("./publish/commands.ts")).pageFile(studio);
      return { base64: (await dataUrlOf(blob)).replace(/^.*,/, ""), notes };
    },
    replay: async (text: string) =>
      (await import("./publish/commands.ts")).replayText(studio, text),
    core: studio,
  };
  Object.assign(window, { studio: offer });
}
