import purify from "dompurify";
import { Marked } from "marked";

const escaped = (text: string): string =>
  text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

const marked = new Marked({
  breaks: true,
  renderer: {
    html: ({ text }) => escaped(text),
    // Loading an image would send its address, and whatever the model put in it, to another host.
    image: ({ text }) => escaped(text),
  },
});

const TAGS =
  "a blockquote br code del em h1 h2 h3 h4 h5 h6 hr li ol p pre strong table tbody td th thead tr ul";

/** The model's Markdown as nodes. Markup in it stays text, and nothing in it loads anything. */
export function markdown(text: string): DocumentFragment {
  const nodes = purify.sanitize(marked.parse(text, { async: false }), {
    ALLOWED_TAGS: TAGS.split(" "),
    ALLOWED_ATTR: ["href", "start", "align"],
    RETURN_DOM_FRAGMENT: true,
  }) as DocumentFragment;
  for (const link of nodes.querySelectorAll("a")) {
    if (!/^https?:/i.test(link.getAttribute("href") ?? "")) link.removeAttribute("href");
    else Object.assign(link, { target: "_blank", rel: "noopener noreferrer", title: link.href });
  }
  for (const block of nodes.querySelectorAll("pre, table")) block.setAttribute("tabindex", "0");
  return nodes;
}
