// Markdown as elements. It may come from a stranger's doc comment, so HTML in it stays text, and no link leaves the page.

import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { make } from "./dom.ts";

/** Gives a link's element, if it leads anywhere. */
type Linker = (target: string, words: string) => HTMLElement | undefined;

const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": "\u00a0" };

export function markdown(text: string, linker?: Linker): HTMLElement {
  const all = (tokens: Token[] = []): (Node | string)[] => (tokens as MarkedToken[]).flatMap(one);
  const row = (tag: string, cells: Tokens.TableCell[]) => make("tr", ...cells.map((cell) => make(tag, ...all(cell.tokens))));

  function one(token: MarkedToken): (Node | string)[] {
    switch (token.type) {
      case "heading":
        return [make(`h${Math.min(token.depth + 1, 4)}`, ...all(token.tokens))];
      case "paragraph":
        return [make("p", ...all(token.tokens))];
      case "strong":
      case "em":
      case "del":
      case "blockquote":
        return [make(token.type, ...all(token.tokens))];
      case "code":
        return [make("pre", token.text)];
      case "codespan":
        return [make("code", token.text)];
      case "list":
        return [make(token.ordered ? "ol" : "ul", ...token.items.map((item) => make("li", ...all(item.tokens))))];
      case "table":
        return [make("table", row("th", token.header), ...token.rows.map((cells) => row("td", cells)))];
      case "link": {
        const words = make("span", ...all(token.tokens));
        return [linker?.(token.href, words.textContent) ?? words];
      }
      case "text":
        return token.tokens ? all(token.tokens) : [token.text.replace(/&\w+;/g, (entity) => ENTITIES[entity] ?? entity)];
      case "escape":
        return [token.text];
      case "br":
      case "hr":
        return [make(token.type)];
      case "space":
      case "def":
      case "image":
        return [];
      default:
        return token.raw.startsWith("<!--") ? [] : [token.raw];
    }
  }

  return make("div.markdown", ...all(Lexer.lex(text)));
}
