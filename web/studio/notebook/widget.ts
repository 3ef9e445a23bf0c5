/** The module for anywidget: a picture of the map, and in its place the studio once that has loaded. */

import { Comm, type Model } from "./comm.ts";
import type { NotebookOptions } from "./messages.ts";
import { SHELL, STAGE } from "./pages.ts";

/** Without `allow-same-origin`, so that not even the shell can touch the notebook. */
const SANDBOX =
  "allow-scripts allow-downloads allow-forms allow-modals allow-popups allow-popups-to-escape-sandbox";
/** The studio's top bar and its tabs. */
const [BAR, RAIL] = [48, 61];
const CHAT = 340;
/** As in `window.css`. */
const NARROW = 701;
const LEAST_HEIGHT = 440;

function createFrame(model: Model): HTMLIFrameElement {
  const options = { stage: STAGE, chat: model.get("chat"), size: model.get("size") };
  const frame = Object.assign(document.createElement("iframe"), {
    title: "Map",
    name: JSON.stringify(options),
    allow: "clipboard-write",
  });
  frame.setAttribute("sandbox", SANDBOX);
  frame.srcdoc = SHELL;
  frame.style.cssText = "position:absolute;inset:0;width:100%;height:100%;border:0;opacity:0";
  frame.inert = true;
  return frame;
}

/** As tall as its map needs at the notebook's width, up to the height that Python allows. */
function createBox(model: Model): HTMLElement {
  const [width, height] = model.get("size") as NotebookOptions["size"];
  const [most, beside] = [Number(model.get("height")), RAIL + (model.get("chat") ? CHAT : 0)];
  // In a narrow notebook the chat lies under the map, and the two take all that they may.
  const under = model.get("chat") ? `max(0px, (${NARROW}px - 100cqw) * 1000)` : "0px";
  const needed = `(100cqw - ${beside}px) * ${height / width} + ${BAR}px + ${under}`;
  const box = document.createElement("div");
  box.style.cssText = `position:relative;height:clamp(${Math.min(LEAST_HEIGHT, most)}px, ${needed}, ${most}px);outline:1px solid #8884;outline-offset:-1px`;
  return box;
}

function render({ model, el }: { model: Model; el: HTMLElement }): () => void {
  const [box, frame] = [createBox(model), createFrame(model)];
  const picture = Object.assign(new Image(), { alt: "Map" });
  picture.style.cssText = "width:100%;height:100%;object-fit:contain";
  const showPicture = () => (picture.src = String(model.get("picture")));
  // Jupyter has the picture as an output too, for a notebook that is read with no kernel.
  const style = document.createElement("style");
  style.textContent = `.tabwire-picture-${model.get("name")} { display: none !important }`;
  el.style.cssText = "display:block;width:100%;container-type:inline-size";
  el.append(style, box);
  box.append(picture);
  showPicture();
  model.on("change:picture", showPicture);

  const setLive = (isLive: boolean): void => {
    picture.style.visibility = isLive ? "hidden" : "";
    Object.assign(frame, { inert: !isLive }).style.opacity = isLive ? "1" : "0";
  };
  const comm = new Comm(model, (letter) => {
    if (letter.message.type !== "closed") return frame.contentWindow?.postMessage(letter, "*");
    setLive(false);
    frame.remove();
  });

  const tellGone = () => frame.contentWindow?.postMessage({ message: { type: "gone" } }, "*");
  model.on("comm_live_update", tellGone);

  const listening = new AbortController();
  async function hear({ source, data, ports: [port] }: MessageEvent): Promise<void> {
    // The stage can post to this page too, and is never heard.
    if (!source || source !== frame.contentWindow) return;
    if (port) return port.postMessage(await comm.asset(data.asset));
    const { message, body } = data;
    if (message.type === "ready") return setLive(true);
    await comm.send(message, body);
    if (message.type !== "selection") return;
    // marimo runs the cells that use a widget when it changes a trait, and Jupyter its observers.
    model.set("selections", Number(model.get("selections")) + 1);
    model.save_changes();
  }
  addEventListener("message", hear, listening);

  // A browser has room for only some sixteen maps, so one that nobody looks at stays a picture.
  const watching = new IntersectionObserver((entries) => {
    if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
    watching.disconnect();
    box.append(frame);
  });
  watching.observe(box);

  return () => {
    watching.disconnect();
    listening.abort();
    model.off("change:picture", showPicture);
    model.off("comm_live_update", tellGone);
    comm.close();
    frame.remove();
  };
}

export default { render };
