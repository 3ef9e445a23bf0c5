import { createDuckDB, DEFAULT_RUNTIME, VoidLogger } from "@duckdb/duckdb-wasm/blocking";
import { expose, transfer } from "comlink";
import { toSentError } from "../../library/runtime/errors.ts";
import { buffersIn } from "../columns/buffers.ts";
import { withTextResults } from "./functions.ts";
import { Session } from "./session.ts";

let session: Session;

const work = {
  async open(module: Blob): Promise<void> {
    const bundle = { mainModule: URL.createObjectURL(module), mainWorker: "" };
    const duckdb = await createDuckDB(
      { mvp: bundle, eh: bundle },
      new VoidLogger(),
      withTextResults(DEFAULT_RUNTIME),
    );
    session = new Session(await duckdb.instantiate(() => {}));
    URL.revokeObjectURL(bundle.mainModule);
  },
  drop: (name: string) => session.drop(name),
  load: (...table: Parameters<Session["load"]>) => session.load(...table),
  async query(text: string, hidden: string[]) {
    const result = await session
      .query(text, hidden)
      .catch((error) => Promise.reject(toSentError(error)));
    return transfer(result, [...buffersIn(result)]);
  },
};

export type Work = typeof work;

expose(work);
