/** Why an element looks as it does. */

const USUAL = (
  "display position width height margin padding border color background-color font-family " +
  "font-size font-weight line-height opacity visibility overflow z-index"
).split(" ");

export function styles(element: Element, names?: string[]): Record<string, string> {
  const computed = getComputedStyle(element);
  const dashed = (name: string): string =>
    name.startsWith("--") ? name : name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return Object.fromEntries(
    (names?.length ? names : USUAL).map((name) => [name, computed.getPropertyValue(dashed(name))]),
  );
}

interface Match {
  selector?: string;
  css?: string;
  sheet: string;
  /** The at-rules around it. Of these, container queries are not tested. */
  within?: string[];
  unreadable?: true;
}

function holds(rule: CSSRule): boolean {
  if (rule instanceof CSSSupportsRule) return CSS.supports(rule.conditionText);
  return !(rule instanceof CSSMediaRule) || matchMedia(rule.conditionText).matches;
}

function* matchesIn(element: Element, sheet: CSSStyleSheet | null): Generator<Match> {
  if (!sheet || sheet.disabled || !matchMedia(sheet.media.mediaText).matches) return;
  const name = sheet.href ?? "<style>";

  function* walk(rules: CSSRuleList, within: string[], outer = ""): Generator<Match> {
    for (const rule of rules) {
      if (rule instanceof CSSImportRule) yield* matchesIn(element, rule.styleSheet);
      else if ("style" in rule && !(rule instanceof CSSPageRule)) {
        const { selectorText = "&", style, cssRules } = rule as CSSStyleRule;
        const selector = outer ? selectorText.replaceAll("&", `:is(${outer})`) : selectorText;
        const isOwn = rule instanceof CSSStyleRule || outer !== "";
        if (isOwn && style.cssText && element.matches(selector)) {
          yield { selector, css: style.cssText, sheet: name, ...(within[0] && { within }) };
        }
        if (cssRules) yield* walk(cssRules, within, selector);
      } else if (rule instanceof CSSGroupingRule && holds(rule)) {
        const [head = ""] = rule.cssText.split("{", 1);
        yield* walk(rule.cssRules, [...within, head.trim()], outer);
      }
    }
  }

  try {
    yield* walk(sheet.cssRules, []);
  } catch {
    yield { sheet: name, unreadable: true };
  }
}

/** In source order, with the style attribute last. */
export function cssRules(element: Element): Match[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  const sheets = [...root.styleSheets, ...root.adoptedStyleSheets];
  const css = element.getAttribute("style");
  const matches = sheets.flatMap((sheet) => [...matchesIn(element, sheet)]);
  return css ? [...matches, { css, sheet: "the style attribute" }] : matches;
}
