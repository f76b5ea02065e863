import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import * as reviewrank from "../src/index.js";
import { Adjustment, Average, Client, type Options, status, table, Task } from "../src/index.js";
import { isLocal } from "../src/transport.js";

const python = spawn("./.venv/bin/python", ["-m", "clients.typescript.test.fixture"], {
  cwd: new URL("../../../..", import.meta.url),
  stdio: ["pipe", "pipe", "inherit"],
});
after(() => python.stdin.end());
const printed = await createInterface(python.stdout)[Symbol.asyncIterator]().next();
const { servers, files, inputs, expected } = JSON.parse(printed.value);
const { texts } = inputs as { texts: (string | null)[] };

const pair = readFileSync(files.pair);
const tls = {
  ca: readFileSync(files.ca),
  certificate: pair,
  key: pair,
  serverName: "reviewrank.test",
};
const opened: Client[] = [];
after(() => opened.forEach((client) => client.close()));

function connect(options: Options = {}, target: string = servers[0].address): Client {
  opened.push(new Client(target, { token: "sesame", tls, ...options }));
  return opened.at(-1)!;
}

const client = connect();
const model = Buffer.from(expected.model.content, "hex");
const ENUMS: Record<string, Record<number, string>> = {
  input: reviewrank.InputKind,
  batchQuestion: reviewrank.Question,
  rule: reviewrank.Rule,
  evidence: reviewrank.Evidence,
  task: reviewrank.Task,
};

const isEmpty = (value: unknown): boolean =>
  !value || (typeof value === "object" && Object.values(value).every(isEmpty));

/** Everything that Python got, we got, to the last bit. */
function assertSame(ours: any, theirs: any, path = ""): void {
  const name = path.split(".").at(-1)!;
  if (theirs === null) {
    assert.ok(!ours || ours.length === 0, `${path} should be unset`);
  } else if (ours === undefined) {
    // Python gives an empty value for a message that is unset.
    assert.ok(isEmpty(theirs), `${path} should be set`);
  } else if (theirs === "NaN") {
    assert.ok(Number.isNaN(ours), path);
  } else if (Buffer.isBuffer(ours)) {
    assert.ok(ours.toString("hex") === theirs, path);
  } else if (ArrayBuffer.isView(ours)) {
    const values = Array.from(ours as Int8Array, (v) => (typeof v === "bigint" ? String(v) : v));
    assert.equal((ours as reviewrank.Table).width, theirs.width, path);
    assert.equal(values.length, theirs.values.length, path);
    assert.ok(
      values.every((value, at) => (Number.isNaN(value) ? "NaN" : value) === theirs.values[at]),
      path,
    );
  } else if (typeof theirs === "object") {
    assert.equal(ours.length, theirs.length, path);
    for (const key in theirs) assertSame(ours[key], theirs[key], `${path}.${key}`);
  } else {
    assert.equal(name in ENUMS ? ENUMS[name][ours].toLowerCase() : ours, theirs, path);
  }
}

test("training gives Python's model files", async () => {
  const examples = { texts: inputs.examples };
  assertSame(
    await client.train({ examples, answers: inputs.labels, task: Task.REVIEW }),
    expected.model,
  );
  const dense = inputs.dense.slice(0, 200);
  const job = { examples: { dense }, answers: inputs.codes, labels: ["a", "b", "c"] };
  assertSame(await client.train(job), expected.coder);
});

test("a review gives Python's results, from analysis to sample", async () => {
  const analysis = await client.analyze({ texts }, model);
  assertSame(analysis, expected.analysis);
  const priors = { adjustment: Adjustment.EMQ, confidence: 0.9 };
  assertSame(await client.estimatePriors(analysis.scores, { priors }), expected.priors);
  const review = { families: texts.map((_, row) => Math.floor(row / 3)), budget: { reviews: 50 } };
  assertSame(await client.planReview(analysis.scores, { review }), expected.planned);

  const strata = analysis.plan!.decisions;
  const sample = await client.drawSample({ strata, size: 20, seed: 2n ** 60n + 1n });
  assertSame(sample, expected.sample);
  const responsive = Array.from(sample.rows, (row) => row % 2);
  assertSame(
    await client.evaluateSample({ strata, rows: sample.rows, responsive }),
    expected.evidence,
  );
});

test("dense and sparse rows give Python's scores and ranking", async () => {
  const coder = Buffer.from(expected.coder.content, "hex");
  const dense = table(Float32Array.from(inputs.dense.flat()), 128);
  const frame = { nets: [{ name: "ab", codes: ["a", "b"] }] };
  const inspection = { average: Average.MICRO, target: 0.99, coders: 2, frame };
  const scores = await client.score({ dense }, coder);
  assertSame(await client.rankInspection(scores, { inspection }), expected.ranked);
  assertSame(await client.score({ sparse: inputs.sparse }, coder), expected.sparseScores);
});

const dayOne = {
  collection: { documents: { texts: inputs.examples }, fields: { senders: inputs.senders } },
  brief: { request: "merger", proveRecall: 0.7 },
  opinions: {
    sources: ["a"],
    labels: ["responsive"],
    values: table(Float32Array.from(inputs.opinion), 1),
  },
};

async function finish(
  review: reviewrank.ReviewWorkflow,
  batches = Infinity,
): Promise<reviewrank.ReviewWorkflow> {
  for (let batch; batches-- > 0 && (batch = await review.nextBatch());) {
    const label = Number(batch.question === "privileged");
    const answers = batch.rows.map((row) => inputs.labels[row][label]);
    review.record(batch, answers, "Ann");
  }
  return review;
}

test("a review from day one gives Python's, and sends its documents once", async () => {
  let sent = 0;
  const documents = () => (sent++, dayOne.collection.documents);
  const collection = { ...dayOne.collection, documents };
  const review = await finish(client.startReview({ ...dayOne, collection }));
  assertSame(await review.result(), expected.round);
  assert.ok((await review.result()).proof!.passed);
  assertSame(await review.explain([0, 7]), expected.explanations);
  assert.equal(sent, 1);
});

test("a review resumes on a server that has not got its collection, and cannot hold it", async () => {
  const begun = await finish(client.startReview(dayOne), 2);
  const collection = { ...dayOne.collection, key: (await begun.result()).collectionKey };
  const small = connect({}, servers[1].address);
  const review = await finish(small.startReview({ ...begun.request, collection }));
  assertSame(await review.result(), { ...expected.round, collectionKey: "" });
});

test("a later answer overturns an earlier one, and null says nothing", async () => {
  const review = await finish(client.startReview(dayOne), 1);
  const [first, second] = Array.from(review.request.judgments!.rows as number[]);
  const question = "responsive";
  review.record({ rows: [first, second], question }, [!inputs.labels[first][0], null], "Bo");
  assert.deepEqual([...(await review.result()).overturns!.rows], [first]);
  assert.throws(() => review.record({ rows: [first], question }, ["no" as any]), /answers: row 0/);
  assert.throws(() => review.record({ rows: [first], question }, []), /0 for 1 rows/);
});

test("a coding drafts its frame, and keeps its judgments when the frame changes", async () => {
  const texts = inputs.survey as string[];
  const coding = client.startCoding({ collection: { documents: { texts } }, study: { themes: 3 } });
  const rows = await coding.nextBatch(20);
  const drafted = await coding.codes();
  coding.record(
    rows,
    rows.map((row) => drafted[row]),
  );
  assertSame(await coding.result(), expected.drafted);

  const codes = [{ name: "new" }, ...coding.request.brief!.codes!];
  coding.request = { ...coding.request, brief: { codes } };
  coding.record([rows[0]], [[true, ...drafted[0].map(() => null)]]);
  assert.deepEqual((await coding.codes())[rows[0]], [true, ...drafted[rows[0]]]);
});

test("a call to this machine goes through no proxy", () => {
  const local = ["localhost:1", "dns:///a.localhost:1", "127.0.0.2:1", "[::1]:1", "unix:/a"];
  assert.ok([...local, "ipv4:127.0.0.1:1,127.0.0.1:2"].every(isLocal));
  assert.ok(!["localhost.example:1", "dns:///reviewrank:1", "192.0.2.1:1"].some(isLocal));
});

test("arrays longer than a message go both ways", async () => {
  assertSame(await client.planReview({ posteriors: inputs.many }), expected.manyPlanned);
});

test("models are listed, and used by name", async () => {
  assertSame(await client.listModels(), expected.models);
  const { posteriors } = await client.score({ texts }, "matter");
  assertSame(posteriors, expected.analysis.scores.posteriors);
  assert.equal((await client.score([], "matter")).posteriors.length, 0);
});

test("errors name the field, and the row in the whole collection", async () => {
  await assert.rejects(client.planReview({ posteriors: [[0.5, 1.5]] }), {
    code: status.INVALID_ARGUMENT,
    field: "collection.scores.posteriors",
  });
  const dense = table(new Float32Array(128 * 4322).fill(NaN, 128 * 4321), 128);
  const coder = Buffer.from(expected.coder.content, "hex");
  await assert.rejects(client.score({ dense }, coder), /row 4321/);
  await assert.rejects(client.score({ texts }, "absent"), { code: status.NOT_FOUND });
});

test("what would be misread is refused", async () => {
  const scores = {
    posteriors: [
      [0.5, 0.5],
      [0.1, 0.2],
    ],
  };
  const plan = (review: any) => client.planReview(scores, { review });
  await assert.rejects(plan({ responsive: [1, null] }), /review.responsive: row 1 is not a whole/);
  await assert.rejects(plan({ families: [0.5, 1] }), /review.families: row 0/);
  await assert.rejects(plan({ budgte: { money: 1 } }), /review.budgte: there is no such field/);
  await assert.rejects(
    client.planReview({ posteriors: [[0.5, 0.5], [0.1]] }),
    /row 1 is not as long/,
  );
});

test("the token, the certificate and the deadline count", async () => {
  await assert.rejects(connect({ token: "wrong" }).listModels(), { code: status.UNAUTHENTICATED });
  const anonymous = connect({ tls: { ca: tls.ca, serverName: tls.serverName }, retrySeconds: 0 });
  await assert.rejects(anonymous.listModels(), { code: status.UNAVAILABLE });
  await assert.rejects(connect({ timeoutSeconds: 0 }).listModels(), {
    code: status.DEADLINE_EXCEEDED,
  });
});

test("replicas are never mixed, and one may die midway", async () => {
  const both = connect({}, `ipv4:${servers[0].address},${servers[1].address}`);
  const seen = new Set<string>();
  for (let tries = 0; seen.size < 2 && tries < 5000; tries++) {
    seen.add((await both.listModels()).models[0].sha256);
  }
  await assert.rejects(both.score({ texts }, "matter"), { code: status.FAILED_PRECONDITION });

  async function* batches() {
    for (let start = 0; start < texts.length; start += 100) {
      if (start === 1500) process.kill(servers[1].pid, "SIGKILL");
      yield { texts: texts.slice(start, start + 100) };
    }
  }
  assertSame(await both.analyze(batches(), model), expected.analysis);
});
