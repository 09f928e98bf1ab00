// What the build puts in the page beside its code.

import { strFromU8, unzlibSync } from "fflate";
import { fromBase64 } from "./bytes.ts";
import { element } from "./dom.ts";
import type { Project } from "./work/project.ts";

/** A program that comes with the page. */
export interface Sample {
  /** Stored, so that a reload or a copy finds it again. */
  id: string;
  title: string;
  /** In Markdown: a step's text, or what an example is about. */
  text: string;
  project: Project;
}

export interface Content {
  version: string;
  welcome: Sample;
  steps: Sample[];
  examples: Sample[];
  /** Markdown, by the name of its file. */
  manual: Record<string, string>;
  /** Those that the menu lists. */
  helpPages: string[];
  licences: string;
  /** The worker's script. */
  worker: string;
}

export const content: Content = JSON.parse(strFromU8(unzlibSync(fromBase64(element("content").textContent))));

export function sampleWithId(id: string | undefined): Sample | undefined {
  return [content.welcome, ...content.steps, ...content.examples].find((sample) => sample.id === id);
}
