/** Zip archives in the shell, streamed through the browser's own compression. */

import { configure } from "@zip.js/zip.js/lib/zip-core-native.js";

export * from "@zip.js/zip.js/lib/zip-core-native.js";

// The shell's policy allows no workers; the browser's own compression needs none.
configure({ useWebWorkers: false });
