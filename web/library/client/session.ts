/** One page's connection to its server: the socket, the conversation and the server's functions. */

import { nanoid } from "nanoid";
import type { Models, ServerMessage, Welcome } from "../protocol.generated.ts";
import { clip } from "../runtime/report.ts";
import { SERVER } from "../runtime/server-functions.ts";
import { CallApproval } from "./call-approval.ts";
import { Conversation } from "./conversation.ts";
import { ConversationStorage } from "./conversation-storage.ts";
import type { Observable } from "./observable.ts";
import type { SessionOptions } from "./options.ts";
import { Pairing } from "./pairing.ts";
import { type Choices, toSettings } from "./preferences.ts";
import type { Connection, PublicSession } from "./public.ts";
import { asSent, ServerCalls } from "./server-calls.ts";
import { ServerRuns } from "./server-runs.ts";
import { Socket } from "./socket.ts";
import { claimTab, isOwnerless } from "./tab-owner.ts";
import { ToolSession } from "./tool-session.ts";

export class Session extends ToolSession implements PublicSession {
  readonly socket: Socket;
  readonly conversation: Conversation;
  readonly pairing: Pairing;
  private readonly serverCalls = new ServerCalls();
  private readonly callApproval: CallApproval | undefined;
  private readonly storage: ConversationStorage;
  /** Whom the bridge last took this page for. */
  private user: string | undefined;
  private readonly listings = new Map<string, (models: Models) => void>();
  private serverRuns: ServerRuns | undefined;

  constructor(options: SessionOptions & { url: string | URL }) {
    super(options);
    const { frame, token, approve } = options;
    const asksNobody = approve === false || typeof approve === "function";
    if (frame && !asksNobody) this.callApproval = new CallApproval(this.questions);
    const url = new URL(`${String(options.url).replace(/\/$/, "")}/ws`, location.href);
    this.pairing = new Pairing(this, new URL(".", url).href.slice(0, -1));
    url.protocol = url.protocol.replace("http", "ws");
    this.socket = new Socket(url, token, {
      message: (message) => this.receive(message),
      dropped: (fatal) => {
        this.serverRuns?.abandon();
        this.serverCalls.abandon();
        this.conversation.dropped(fatal);
        this.abandonListings();
      },
    });
    const { socket, queue, runner, questions } = this;
    questions.hearServer = () => socket.ping();
    const { signal } = this.lifetime;
    const settings = () => toSettings(this.preferences.choices);
    this.conversation = new Conversation({
      socket,
      queue,
      runner,
      questions,
      settings,
      lifetime: signal,
    });
    this.reviser = this.conversation.reviser;
    const keepsTurns = options.keepConversation ?? true;
    this.storage = new ConversationStorage(this.conversation, queue, keepsTurns, signal);
    if (isOwnerless()) this.storage.open();
  }

  get connection(): Connection {
    return { pageId: this.socket.welcome?.pageId, trouble: this.socket.trouble };
  }

  /** Asks the provider for its models, which also tests the connection and the key. */
  listModels(choices: Choices): Promise<Models> {
    const id = nanoid();
    if (!this.socket.welcome) return Promise.resolve(this.unlisted(id));
    this.socket.send({ type: "models.list", id, settings: toSettings(choices) });
    return new Promise((resolve) => this.listings.set(id, resolve));
  }

  override close(): void {
    this.conversation.stop();
    this.serverRuns?.abandon();
    this.socket.close();
    this.pairing.close();
    this.serverCalls.abandon();
    this.abandonListings();
    super.close();
  }

  protected override get parts(): Observable[] {
    return [...super.parts, this.socket, this.conversation, this.pairing];
  }

  protected override get lastTurn(): string | undefined {
    return this.conversation.turns.at(-1)?.id;
  }

  protected override async prepareCall(name: string, given: unknown[], run?: AbortSignal) {
    const { welcome } = this.socket;
    if (!welcome) throw new Error("The page is not connected to its server. Try again.");
    const offer = welcome.functions.find((it) => it.name === name);
    if (!offer) throw new TypeError(`${SERVER}.${clip(name, 100)} is not a function.`);
    const args = asSent(given);
    if (!offer.readOnly && this.runner.hasRunCode)
      await this.callApproval?.require(offer, args, run);
    return () => this.serverCalls.call(this.socket, name, args);
  }

  /** Nothing that one user wrote or entered is left for another. */
  private becomeUser({ user = "", isUserNamed }: Welcome): void {
    // A user who is known only by their credentials is the same when the page renews those.
    const previous = isUserNamed ? undefined : this.user;
    const hadStranger = claimTab({ bridge: this.pairing.bridge, user }, previous);
    const hasChanged = isUserNamed && this.user !== undefined && this.user !== user;
    if (hadStranger || hasChanged) {
      this.preferences.forgetTabKeys();
      this.pairing.unpair();
    }
    if (hasChanged) {
      this.conversation.load([]);
      this.conversation.draft = { text: "", images: [] };
      this.runner.agentRuns = [];
      this.queue.takeNews();
    }
    this.user = user;
    this.storage.open();
  }

  private unlisted(id: string): Models {
    const message = this.socket.trouble?.message ?? "The page is not connected to its server yet.";
    return { type: "models", id, models: [], error: { code: "page", message } };
  }

  private abandonListings(): void {
    for (const id of this.listings.keys()) this.receive(this.unlisted(id));
  }

  private receive(message: ServerMessage): void {
    switch (message.type) {
      case "welcome":
        this.becomeUser(message);
        this.serverRuns = new ServerRuns(this, this.socket);
        this.preferences.connected(message.baseUrl);
        this.link.offer(message.functions);
        this.conversation.connected();
        break;
      case "function.result":
        this.serverCalls.settle(message);
        break;
      case "pong":
      case "error":
        break;
      case "models":
        this.listings.get(message.id)?.(message);
        this.listings.delete(message.id);
        break;
      case "ask":
        if (!this.conversation.active)
          this.conversation.start({ text: message.prompt, images: [] }, { id: message.id });
        else
          this.socket.send({
            type: "ask.failed",
            id: message.id,
            message: "The page is in the middle of a turn.",
          });
        break;
      case "run.stop":
      case "context.get":
        void this.serverRuns?.receive(message);
        break;
      default:
        if (message.type === "run" && !message.turn) void this.serverRuns?.receive(message);
        else this.conversation.receive(message);
    }
  }
}
