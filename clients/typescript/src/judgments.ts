/** The table of judgments, as a workflow adds to it. */

import { type ArrayInput, toTable } from "./arrays.js";
import type { Input } from "./codec.js";
import { invalid } from "./errors.js";
import { type Judgments, Verdict } from "./generated/reviewrank/v1/rounds_pb.js";

/** Null says nothing, and leaves the label open. */
export type Answer = boolean | Verdict | null;

export interface Said {
  rows: readonly number[];
  /** Rows by `labels`. */
  answers: readonly (readonly Answer[])[];
  labels: readonly string[];
  judge: string;
  selections: readonly number[];
}

/** `earlier` with what was `said`, as later than all that it has. It gains any labels it lacks. */
export function withLater(earlier: Input<Judgments>, said: Said): Input<Judgments> {
  const { answers, judge } = said;
  if (answers.length !== said.rows.length) {
    throw invalid("answers", `there are ${answers.length} for ${said.rows.length} rows`);
  }
  const wrong = answers.findIndex(
    (row) => row.length !== said.labels.length || !row.every(isAnswer),
  );
  if (wrong >= 0) {
    throw invalid("answers", `row ${wrong} needs true, false, null or a Verdict for each label`);
  }
  const rows = numbers(earlier.rows, "rows");
  const named = earlier.labels?.length ? earlier.labels : said.labels;
  const cells = numbers(earlier.values, "values");
  if (cells.length !== rows.length * named.length) {
    throw invalid("judgments.values", `give one for each row and each of ${named.join(", ")}`);
  }
  const labels = [...new Set([...named, ...said.labels])];
  const widened = (row: readonly Answer[], names: readonly string[]) =>
    labels.map((label) => Number(row[names.indexOf(label)] ?? Verdict.NOT_ASKED));
  const before = rows.map((_, at) => cells.slice(at * named.length, (at + 1) * named.length));
  const added = answers.map((row) => widened(row, said.labels));
  const kept = [...added.keys()].filter((at) => added[at].some((v) => v !== Verdict.NOT_ASKED));
  const column = (name: "times" | "selections") =>
    earlier[name] ? numbers(earlier[name], name) : rows.map(() => 0);
  const time = column("times").reduce((latest, each) => Math.max(latest, each), 0) + 1;
  const judges = [...(earlier.judges ?? rows.map(() => "")), ...kept.map(() => judge)];
  return {
    labels,
    rows: [...rows, ...kept.map((at) => said.rows[at])],
    values: [...before.map((row) => widened(row, named)), ...kept.map((at) => added[at])],
    times: [...column("times"), ...kept.map(() => time)],
    selections: [...column("selections"), ...kept.map((at) => said.selections[at] ?? 0)],
    judges: judges.some(Boolean) ? judges : undefined,
  };
}

function isAnswer(answer: unknown): boolean {
  if (typeof answer === "number") return answer in Verdict;
  return answer === null || typeof answer === "boolean";
}

function numbers(input: ArrayInput | undefined, name: string): number[] {
  const column = toTable("Integers", input ?? [], `judgments.${name}`);
  return Array.from(column as ArrayLike<unknown>, Number);
}
