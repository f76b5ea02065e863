/** The two jobs, step by step. They keep the judgments, carry them, and decide nothing. */

import { type ArrayInput, toTable } from "./arrays.js";
import type { Client } from "./client.js";
import type { Input } from "./codec.js";
import { invalid } from "./errors.js";
import { Question } from "./generated/reviewrank/v1/review_pb.js";
import { type Judgments, Verdict } from "./generated/reviewrank/v1/rounds_pb.js";
import type { CodingRequest, Collection, ReviewRequest } from "./rounds.js";

export type ReviewResult = Awaited<ReturnType<Client["reviewRound"]>>;
export type CodingResult = Awaited<ReturnType<Client["codingRound"]>>;

/** Documents to review, by position, and the question to answer about each. */
export interface Batch {
  rows: number[];
  question: (typeof QUESTIONS)[number];
  /** How each was chosen, as a Selection. */
  selections?: number[];
}

/** Null says nothing, and leaves the document open. */
export type Answer = boolean | Verdict | null;

const QUESTIONS = ["responsive", "privileged"] as const;
const CLASSES = ["produce", "log", "withhold", "pending"] as const;

abstract class Workflow<
  Request extends { collection: Collection; judgments?: Input<Judgments> },
  Round extends { collectionKey: string },
> {
  /** What the next round will be asked. Store its `judgments` to resume later. */
  request: Request;
  readonly #call: (request: Request) => Promise<Round>;
  #latest?: { request: Request; round: Promise<Round> };
  #key?: { collection: Collection; key: string };

  constructor(request: Request, call: (request: Request) => Promise<Round>) {
    this.request = request;
    this.#call = call;
  }

  /** The whole reply to the request as it stands. */
  result(): Promise<Round> {
    const { request } = this;
    if (this.#latest?.request !== request) this.#latest = { request, round: this.#ask(request) };
    return this.#latest.round;
  }

  async #ask(request: Request): Promise<Round> {
    const { collection } = request;
    const key = (this.#key?.collection === collection && this.#key.key) || collection.key;
    try {
      const round = await this.#call({ ...request, collection: { ...collection, key } });
      this.#key = { collection, key: round.collectionKey };
      return round;
    } catch (error) {
      this.#latest = undefined;
      throw error;
    }
  }

  /** Adds judgments, rows by labels, as later than all that there are. */
  protected add(rows: number[], answers: Answer[][], judge: string, selections: number[] = []) {
    if (answers.length !== rows.length) {
      throw invalid("answers", `there are ${answers.length} for ${rows.length} rows`);
    }
    const given: Input<Judgments> = this.request.judgments ?? {};
    const earlier = numbers(given.rows, "judgments.rows");
    const cells = numbers(given.values, "judgments.values");
    const width = earlier.length ? cells.length / earlier.length : answers[0]?.length;
    if (answers.some((row) => row.length !== width)) {
      throw invalid("answers", `give ${width} for each row`);
    }
    const verdicts = answers.flat().map((answer) => answer ?? Verdict.NOT_ASKED);
    const values = numbers(verdicts, "answers");
    if (values.some((value) => !(value in Verdict))) {
      throw invalid("answers", "each must be true, false, null or a Verdict");
    }
    const says = (at: number) => answers[at].some((a) => (a ?? -1) !== Verdict.NOT_ASKED);
    const said = rows.map((_, at) => at).filter(says);
    const column = (name: "times" | "selections") =>
      given[name] ? numbers(given[name], `judgments.${name}`) : earlier.map(() => 0);
    const time = column("times").reduce((latest, each) => Math.max(latest, each), 0) + 1;
    const all = cells.concat(said.flatMap((at) => values.slice(at * width, (at + 1) * width)));
    const judgments = {
      ...given,
      rows: [...earlier, ...said.map((at) => rows[at])],
      values: Array.from({ length: earlier.length + said.length }, (_, at) =>
        all.slice(at * width, (at + 1) * width),
      ),
      times: [...column("times"), ...said.map(() => time)],
      selections: [...column("selections"), ...said.map((at) => selections[at] ?? 0)],
      judges:
        judge || given.judges
          ? [...(given.judges ?? earlier.map(() => "")), ...said.map(() => judge)]
          : undefined,
    };
    if (said.length) this.request = { ...this.request, judgments };
  }
}

/** Made by `Client.startReview`. */
export class Review extends Workflow<ReviewRequest, ReviewResult> {
  /** What to review now, or null when the review is over. */
  async nextBatch(): Promise<Batch | null> {
    const { plan, batchSelections } = await this.result();
    if (!plan.batch.length) return null;
    const question = plan.batchQuestion === Question.PRIVILEGED ? "privileged" : "responsive";
    return { rows: [...plan.batch], question, selections: [...batchSelections] };
  }

  /** One answer for each row, which replaces any earlier one. */
  record(batch: Batch, answers: readonly Answer[], judge = ""): void {
    const named = this.request.judgments?.labels;
    const labels: readonly string[] = named?.length ? named : QUESTIONS;
    if (!labels.includes(batch.question)) {
      throw invalid("question", `must be one of ${labels.join(", ")}`);
    }
    const table = answers.map((answer) => labels.map((l) => (l === batch.question ? answer : null)));
    this.add(batch.rows, table, judge, batch.selections);
  }

  /** Each document's class; provisional until the review ends. */
  async classes(): Promise<(typeof CLASSES)[number][]> {
    const { plan } = await this.result();
    return Array.from(plan.queue.length ? plan.provisional : plan.decisions, (at) => CLASSES[at]);
  }
}

/** Made by `Client.startCoding`. */
export class Coding extends Workflow<CodingRequest, CodingResult> {
  readonly #selections = new Map<number, number>();

  /** The positions of the `size` answers most worth inspecting; fewer when few are left. */
  async nextBatch(size: number): Promise<number[]> {
    const { inspection, rankingSelections } = await this.result();
    const rows = [...inspection.ranking.subarray(0, Math.max(size, 0))];
    rows.forEach((row, place) => this.#selections.set(row, rankingSelections[place] ?? 0));
    return rows;
  }

  /** The right codes, rows by codes. Recording a row again replaces its codes. */
  record(rows: number[], codes: Answer[][], judge = ""): void {
    const selections = rows.map((row) => this.#selections.get(row) ?? 0);
    this.add(rows, codes, judge, selections);
  }

  /** Answers by codes, as it stands now. */
  async codes(): Promise<boolean[][]> {
    const { codes, statuses } = (await this.result()).inspection;
    const { width } = codes;
    return Array.from(statuses, (_, row) =>
      Array.from(codes.subarray(row * width, (row + 1) * width), Boolean),
    );
  }
}

function numbers(input: ArrayInput | undefined, field: string): number[] {
  return Array.from(toTable("Integers", input ?? [], field) as ArrayLike<unknown>, Number);
}
