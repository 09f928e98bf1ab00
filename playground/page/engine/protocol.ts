// What the page asks of the WebAssembly in `../../src`. Offsets count UTF-16 units.

import type { ProjectFile } from "../work/project.ts";

export interface Range {
  from: number;
  to: number;
}

export interface Change extends Range {
  insert: string;
}

export interface Place extends Range {
  file: string;
  line: number;
}

export interface Problem {
  severity: "error" | "warning";
  code?: string;
  message: string;
  help?: string | null;
  place: Place;
  labels: { place: Place; text: string }[];
  fix?: { title: string; changes: Change[] } | null;
}

export interface Suggestion {
  label: string;
  kind: string;
  detail: string | null;
  note: string | null;
  doc: string | null;
  text: string;
  /** In the syntax of TextMate. */
  snippet: string | null;
  filter: string | null;
  use: Change | null;
}

export interface Verdict {
  seeds: number;
  failure: { file: string | null; line: number; story: string } | null;
  warnings: string[];
}

interface InFile {
  file: string;
}

interface AtCursor extends InFile {
  at: number;
}

/** Each question's arguments, and its answer. */
export interface Questions {
  check: [object, { problems: Problem[]; languages: string[] }];
  colours: [InFile, [from: number, to: number, kind: string][] | null];
  complete: [AtCursor, { word: Range; items: Suggestion[]; isCut: boolean } | null];
  hover: [AtCursor, { word: Range; markdown: string } | null];
  signature: [AtCursor, { option: string; doc: string | null } | null];
  definition: [AtCursor, Place | null];
  format: [InFile, Change[] | null];
  source: [InFile, string | null];
  explain: [{ code: string }, string | null];
  decode: [{ name: string; bytes: number[] }, { text: string; doubt: string | null }];
  emit: [
    { name: string; target: "nwscript" | "bundle"; language?: string },
    { files: { name: string; bytes: number[] }[] } | { problems: Problem[] },
  ];
  tests: [object, string[]];
  test: [{ index: number }, Verdict];
  /** These two give a replay page. */
  watch: [{ index: number }, string];
  start: [{ language?: string }, string];
  exchange: [{ request: unknown }, { reply: unknown; added: ProjectFile[] }];
  trace: [object, string];
}

/** A refusal is a sentence for the author. After a crash the worker is of no more use. */
export type Reply = { answer: unknown } | { refusal: string } | { crash: string };
