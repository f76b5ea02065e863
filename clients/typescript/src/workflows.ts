/** The two jobs, step by step. They keep the judgments, carry them, and decide nothing. */

import type { Client } from "./client.js";
import type { Input } from "./codec.js";
import { invalid } from "./errors.js";
import { Question, Reason } from "./generated/reviewrank/v1/review_pb.js";
import type { Judgments } from "./generated/reviewrank/v1/rounds_pb.js";
import { type Answer, type Said, withLater } from "./judgments.js";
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
    try {
      const round = await this.#call(this.keyed(request));
      this.#key = { collection: request.collection, key: round.collectionKey };
      return round;
    } catch (error) {
      this.#latest = undefined;
      throw error;
    }
  }

  /** With the key of its collection, unless the caller has put another collection in its place. */
  protected keyed(request: Request): Request {
    const { collection } = request;
    const key = (this.#key?.collection === collection && this.#key.key) || collection.key;
    return { ...request, collection: { ...collection, key } };
  }

  protected add(said: Said): void {
    this.request = { ...this.request, judgments: withLater(this.request.judgments ?? {}, said) };
  }
}

/** Made by `Client.startReview`. */
export class ReviewWorkflow extends Workflow<ReviewRequest, ReviewResult> {
  constructor(
    private readonly client: Client,
    request: ReviewRequest,
  ) {
    super(request, (request) => client.reviewRound(request));
  }

  /** What to review now, or null when the review is over. */
  async nextBatch(): Promise<Batch | null> {
    const { plan, batchSelections } = await this.result();
    if (!plan.batch.length) return null;
    const question = plan.batchQuestion === Question.PRIVILEGED ? "privileged" : "responsive";
    return { rows: [...plan.batch], question, selections: [...batchSelections] };
  }

  /** One answer for each row, which replaces any earlier one. */
  record({ rows, question, selections = [] }: Batch, answers: readonly Answer[], judge = ""): void {
    if (!QUESTIONS.includes(question))
      throw invalid("question", `must be ${QUESTIONS.join(" or ")}`);
    const table = answers.map((answer) => QUESTIONS.map((q) => (q === question ? answer : null)));
    this.add({ rows, answers: table, labels: QUESTIONS, judge, selections });
  }

  /** Each document's class; provisional until the review ends. */
  async classes(): Promise<(typeof CLASSES)[number][]> {
    const { batch, decisions, provisional, reasons } = (await this.result()).plan;
    const isFinal = (row: number) => !batch.length || reasons[row] === Reason.UNDECIDED;
    return Array.from(decisions, (now, row) => CLASSES[isFinal(row) ? now : provisional[row]]);
  }

  /** Why the documents at `rows` stand as they do. */
  explain(rows: readonly number[]) {
    return this.client.explain({ ...this.keyed(this.request), rows });
  }
}

/** Made by `Client.startCoding`. */
export class CodingWorkflow extends Workflow<CodingRequest, CodingResult> {
  readonly #selections = new Map<number, number>();
  #shown?: CodingResult;

  constructor(client: Client, request: CodingRequest) {
    super(request, async (request) => (this.#shown = await client.codingRound(request)));
  }

  /** The positions of the `size` answers most worth inspecting; fewer when few are left. */
  async nextBatch(size: number): Promise<number[]> {
    const { inspection, rankingSelections } = await this.result();
    const rows = [...inspection.ranking.subarray(0, Math.max(size, 0))];
    rows.forEach((row, place) => this.#selections.set(row, rankingSelections[place]));
    return rows;
  }

  /** The right codes, rows by the frame's codes, which replace earlier ones. */
  record(rows: readonly number[], codes: readonly (readonly Answer[])[], judge = ""): void {
    const { brief, collection, judgments } = this.request;
    let labels = brief?.codes?.map((code) => code.name ?? "") ?? [];
    if (!labels.length) {
      if (!this.#shown) throw invalid("codes", "without a frame, ask for a batch first");
      const { inspection, study } = this.#shown;
      labels = inspection.frequencies!.names.slice(0, inspection.codes.width);
      if (!collection.model && !judgments?.labels?.length && study?.themes.length) {
        // The service drafted the frame from the themes. Later rounds must have the same one.
        const drafted = labels.map((name, at) => ({
          name,
          description: study.themes[at]?.words.join(", "),
        }));
        this.request = { ...this.request, brief: { ...brief, codes: drafted } };
      }
    }
    const selections = rows.map((row) => this.#selections.get(row) ?? 0);
    this.add({ rows, answers: codes, labels, judge, selections });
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
