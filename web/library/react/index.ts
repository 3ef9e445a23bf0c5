/** Tabwire for React. */

import {
  type DetailedHTMLProps,
  type HTMLAttributes,
  useEffect,
  useLayoutEffect,
  useReducer,
  useRef,
  useState,
} from "react";
import { type ConnectOptions, connect, type Session } from "../index.ts";
import { liveView } from "./live.ts";

export interface ChatProps extends DetailedHTMLProps<HTMLAttributes<HTMLElement>, HTMLElement> {
  session?: Session;
  suggestions?: string[];
  placeholder?: string;
  pairing?: boolean;
}

export interface RunProps extends DetailedHTMLProps<HTMLAttributes<HTMLElement>, HTMLElement> {
  card: string;
}

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "tabwire-chat": ChatProps;
      "tabwire-run": RunProps;
    }
  }
}

export type HookOptions = Omit<ConnectOptions, "frame">;

interface Shared {
  session: Session;
  users: number;
}

/** StrictMode and hot reload unmount and mount again at once; the session must outlast that. */
const LINGER_MS = 1000;
const sessions = new Map<string, Shared>();

function acquire({ expose, ...options }: HookOptions, key: string): [Session, () => void] {
  const shared = sessions.get(key) ?? { session: connect(options), users: 0 };
  sessions.set(key, shared);
  shared.users++;
  const closeIfUnused = (): void => {
    if (shared.users > 0 || sessions.get(key) !== shared) return;
    sessions.delete(key);
    shared.session.close();
  };
  const release = (): void => {
    shared.users--;
    setTimeout(closeIfUnused, LINGER_MS);
  };
  return [shared.session, release];
}

/**
 * Connects, and exposes `expose` for as long as the component is mounted. Components with the same
 * `url` and `token` share one session, whose other options are those of the first to mount.
 * @example const session = useTabwire({ expose: { counter: { count, setCount } } });
 */
export function useTabwire(options: HookOptions = {}): Session | undefined {
  const [session, setSession] = useState<Session>();
  const key = `${options.url ?? ""} ${typeof options.token === "string" ? options.token : ""}`;
  const latest = useRef(options);
  useLayoutEffect(() => {
    latest.current = options;
  });

  // Only these options make another session.
  useEffect(() => {
    const given = options.token;
    const token =
      typeof given === "function" ? () => (latest.current.token as typeof given)() : given;
    const [acquired, release] = acquire({ ...options, token }, key);
    setSession(acquired);
    return release;
  }, [key]);

  // After each render, so that code never meets an object or a closure that is out of date.
  useEffect(() => {
    const entries = Object.entries(options.expose ?? {});
    const withdrawals = entries.map(([name, value]) =>
      session?.expose(
        name,
        liveView(() => latest.current.expose?.[name] ?? value),
      ),
    );
    return () => {
      for (const withdraw of withdrawals) withdraw?.();
    };
  });

  return session;
}

/**
 * Renders the component again whenever the session changes, for an app's own chat UI.
 * @example
 * useSessionUpdates(session);
 * return <button disabled={!session?.canUndo}>Undo</button>;
 */
export function useSessionUpdates(session: Session | undefined): void {
  const [, render] = useReducer((count: number) => count + 1, 0);
  useEffect(() => session?.subscribe(render), [session]);
}
