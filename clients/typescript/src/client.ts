import type { DescMessage, DescMethod, MessageShape } from "@bufbuild/protobuf";
import { status } from "@grpc/grpc-js";
import { decode, encode, type Input, type Result } from "./codec.js";
import { allChunks, type Batches, type Chunk } from "./documents.js";
import { having, ReviewRankError } from "./errors.js";
import type { ModelSource, Scores } from "./generated/reviewrank/v1/models_pb.js";
import type { SampleDesign, SampleReview } from "./generated/reviewrank/v1/sampling_pb.js";
import {
  type AnalyzeRequest,
  type EstimatePriorsRequest,
  type ExplainRequest,
  type PlanReviewRequest,
  type RankInspectionRequest,
  ReviewRankService,
  ReviewRankStreamService,
  type ScoreResponse,
} from "./generated/reviewrank/v1/service_pb.js";
import type { TrainingJob } from "./generated/reviewrank/v1/training_pb.js";
import { type Model, modelSource } from "./models.js";
import { type CodingRequest, type ReviewRequest, type RoundRequest, sendRound } from "./rounds.js";
import { type Options, Transport } from "./transport.js";
import { CodingWorkflow, ReviewWorkflow } from "./workflows.js";

type Jobs<Request> = Omit<Input<Request>, "collection" | "packed">;

const { method } = ReviewRankStreamService;
const CALLS_AT_ONCE = 4;

/** A connection to reviewrank. A call that fails rejects with a ReviewRankError. */
export class Client {
  readonly #transport: Transport;

  /** `target` is "host:port", which takes in every address of that name, or "ipv4:A:port,B:port". */
  constructor(target = "127.0.0.1:50051", options: Options = {}) {
    this.#transport = new Transport(target, options);
  }

  close(): void {
    this.#transport.close();
  }

  /** A whole review, from whatever there is to start from. It keeps the judgments. */
  startReview(request: ReviewRequest): ReviewWorkflow {
    return new ReviewWorkflow(this, request);
  }

  /** A whole coding. It keeps the judgments. */
  startCoding(request: CodingRequest): CodingWorkflow {
    return new CodingWorkflow(this, request);
  }

  /** Learns from the judgments, and gives the next batch with the plan. */
  async reviewRound(request: ReviewRequest) {
    const reply = await sendRound(this.#transport, method.reviewRound, request);
    return having(reply, "plan", "manifest");
  }

  /** Why the documents at `request.rows` stand as they do in that round. */
  async explain(request: RoundRequest<ExplainRequest>) {
    return (await sendRound(this.#transport, method.explain, request)).explanations;
  }

  /** Learns from the judgments, and gives the ranking with the codes. */
  async codingRound(request: CodingRequest) {
    const reply = await sendRound(this.#transport, method.codingRound, request);
    return having(reply, "inspection", "manifest");
  }

  /** A model file and its card. `answers` are examples by labels: 1 yes, 0 no, -1 not known. */
  async train(job: Input<TrainingJob>) {
    return having(await this.#send(method.train, { job }), "card");
  }

  /** Calibrated posteriors. Each chunk is a call of its own, so replicas share the work. */
  async score(documents: Batches, model: Model): Promise<Result<Scores>> {
    const source = modelSource(model);
    const calls: Promise<ScoreResponse[]>[] = [];
    let firstRow = 0;
    for await (const chunk of allChunks(documents)) {
      const call = this.#scoreChunk(chunk, { ...source }, firstRow);
      call.catch(() => {}); // It is awaited in its turn.
      calls.push(call);
      firstRow += chunk.rows;
      // Every other chunk must meet the version that scored the first.
      if (calls.length === 1) source.sha256 = (await call)[0].scores!.card!.sha256;
      await calls.at(-CALLS_AT_ONCE);
    }
    return decode(method.score.output, (await Promise.all(calls)).flat()).scores!;
  }

  /** Posteriors, priors, the review plan and the ranked inspection list. */
  async analyze(documents: Batches, model: Model, jobs: Jobs<AnalyzeRequest> = {}) {
    const reply = await this.#decide(method.analyze, await this.score(documents, model), jobs);
    return having(reply, "scores", "priors", "inspection", "manifest");
  }

  /** How common each label is. */
  async estimatePriors(scores: Input<Scores>, jobs: Jobs<EstimatePriorsRequest> = {}) {
    return (await this.#decide(method.estimatePriors, scores, jobs)).priors!;
  }

  /** What to review next, and each document's class. */
  async planReview(scores: Input<Scores>, jobs: Jobs<PlanReviewRequest> = {}) {
    const reply = await this.#decide(method.planReview, scores, jobs);
    return having(reply, "plan", "priors", "manifest");
  }

  /** Each answer's codes, and the order in which to inspect the answers. */
  async rankInspection(scores: Input<Scores>, jobs: Jobs<RankInspectionRequest> = {}) {
    const reply = await this.#decide(method.rankInspection, scores, jobs);
    return having(reply, "inspection", "priors", "manifest");
  }

  async drawSample(design: Input<SampleDesign>) {
    return (await this.#send(method.drawSample, { design })).sample!;
  }

  async evaluateSample(review: Input<SampleReview>) {
    return (await this.#send(method.evaluateSample, { review })).evidence!;
  }

  listModels() {
    return this.#send(ReviewRankService.method.listModels, {});
  }

  #decide<Reply extends DescMessage>(call: Call<Reply>, scores: Input<Scores>, jobs: object) {
    return this.#send(call, { ...jobs, collection: { scores } });
  }

  async #send<Reply extends DescMessage>(
    call: Call<Reply>,
    request: object,
  ): Promise<Result<MessageShape<Reply>>> {
    const replies = await this.#transport.call(call, () => encode(call.input, request));
    return decode<Reply>(call.output, replies);
  }

  async #scoreChunk(chunk: Chunk, model: Input<ModelSource>, firstRow: number) {
    const send = (model: Input<ModelSource>) =>
      this.#transport.call(method.score, () => [
        ...encode(method.score.input, { collection: { model, firstRow } }),
        { collection: { documents: chunk.message } },
      ]);
    try {
      // A server that has seen a model before needs only its hash.
      return await send({ ...model, content: undefined });
    } catch (error) {
      const unseen = error instanceof ReviewRankError && error.code === status.NOT_FOUND;
      if (!unseen || !model.content) throw error;
      return await send(model);
    }
  }
}

type Call<Reply extends DescMessage> = DescMethod & { output: Reply };
