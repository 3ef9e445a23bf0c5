import { declared, type Fact, forPerson, type Message } from "../runtime/facts.ts";
import { bounded, factOf } from "../runtime/report.ts";
import { after } from "../runtime/timers.ts";
import { Observable } from "./observable.ts";

/** May later work go with the turn? With no, the turn goes from under the `edits`. */
export interface Later {
  kind: "later";
  /** These leave the conversation either way. */
  turns: string[];
  edits: string[];
  /** Edits of what the turns made, which go with them either way. */
  bound: string[];
  /** Whether files were opened or corrected since. */
  spares: boolean;
  /** Whether some of what the turns did has left the history, and so stays. */
  isTooOld: boolean;
}

export type Subject =
  | Later
  /**
   * May this code run? It would have run unasked, or first, had it not been for the `irreversible`
   * objects or for a frame that `isUnsealed`.
   */
  | { kind: "run"; id: string; code: string; irreversible?: string[]; isUnsealed: boolean }
  /** May this function of the server's be called? Each of `given` is a parameter with its value. */
  | { kind: "call"; name: string; summary: string; given: string[] }
  /** Shall what this code did stay? The `lasting` part stays either way. */
  | {
      kind: "keep";
      id: string;
      code: string;
      changes: string[];
      facts?: Fact[];
      lasting: Message[];
    }
  /** May an undo or a redo overwrite these edits? With no, it goes ahead around them. */
  | { kind: "conflict"; conflicts: string[] }
  /** May this address be loaded? With `isRedirect`: may it lead to a host that is not known yet? */
  | { kind: "host"; url: string; note?: string | undefined; isRedirect?: boolean };

/** No answer at all calls the matter off. */
export type Question = Subject & { answer(yes: boolean | undefined): void };

export const isAbout = (subject: Subject, run: string | undefined): boolean =>
  "id" in subject && subject.id === run;

const inEnglish = (said: Message): string =>
  forPerson(said, declared, (text, values) =>
    text.replace(/\{(\w+)\}/g, (_, key) => `${values[key]}`),
  );

function wordsFor(subject: Subject): string {
  const listed = (lines: string[]): string => bounded(lines, 12, 200).join("\n");
  switch (subject.kind) {
    case "run":
      return `Run this code?\n\n${subject.code}`;
    case "call":
      return [`Call ${subject.name}?`, subject.summary, ...subject.given].join("\n");
    case "keep": {
      const { changes, facts } = subject;
      const lasting = subject.lasting.map((what) => `Stays either way: ${inEnglish(what)}`);
      const changed = changes.map((line) => inEnglish(factOf(line, facts)));
      return `Keep these changes?\n\n${listed([...lasting, ...changed])}`;
    }
    case "conflict":
      return `These were edited since. Overwrite them?\n\n${listed(subject.conflicts)}`;
    case "later":
      return `Take back this later work too?\n\n${listed([...subject.turns, ...subject.bound, ...subject.edits])}`;
    case "host":
      if (subject.isRedirect) return `Follow the redirect of ${subject.url} to another host?`;
      return `Load ${subject.url}?\n\n${subject.note ?? ""}`.trim();
  }
}

/** What waits for the person's yes or no. */
export class Questions extends Observable {
  open: Question[] = [];
  hearServer: (() => Promise<void>) | undefined;
  private readonly presenters = new Set<(subject: Subject) => boolean>();

  /** Says that a UI `shows` those of `open`. The browser's own dialog asks what none shows. */
  present(shows = (_: Subject): boolean => true): () => void {
    this.presenters.add(shows);
    return () => void this.presenters.delete(shows);
  }

  /** A dialog blocks the page, so a timer or a message that calls the matter off waits behind it. */
  async catchUp(): Promise<void> {
    await new Promise<void>((resolve) => after(0, resolve));
    await this.hearServer?.();
  }

  /** Moves the open question about the run `id` to the browser's dialog, unless a UI shows it. */
  async fallBack(id: string): Promise<void> {
    const question = this.open.find((it) => isAbout(it, id));
    if (!question || this.isShown(question)) return;
    this.open = this.open.filter((other) => other !== question);
    question.answer(await this.inDialog(question));
  }

  ask(subject: Subject, signal?: AbortSignal): Promise<boolean | undefined> {
    if (signal?.aborted) return Promise.resolve(undefined);
    if (!this.isShown(subject)) return this.inDialog(subject, signal);
    return new Promise((resolve) => {
      const question: Question = {
        ...subject,
        answer: (yes) => {
          signal?.removeEventListener("abort", callOff);
          this.open = this.open.filter((other) => other !== question);
          this.changed();
          resolve(yes);
        },
      };
      const callOff = (): void => question.answer(undefined);
      signal?.addEventListener("abort", callOff);
      this.open = [...this.open, question];
      this.changed();
    });
  }

  private isShown(subject: Subject): boolean {
    return [...this.presenters].some((shows) => shows(subject));
  }

  private async inDialog(subject: Subject, signal?: AbortSignal): Promise<true | undefined> {
    if (!confirm(wordsFor(subject))) return undefined;
    await this.catchUp();
    return signal?.aborted ? undefined : true;
  }
}
