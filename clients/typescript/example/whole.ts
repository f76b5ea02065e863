/** A whole review or coding. It takes what clients/examples/stubs_only.py takes. */

import { readFileSync } from "node:fs";
import { Client } from "../src/index.js";

const [address, job, path, ...brief] = process.argv.slice(2);
const lines = readFileSync(path, "utf8")
  .replace(/\n$/, "")
  .split("\n")
  .map((line) => line.split("\t"));
const collection = { documents: { texts: lines.map(([text]) => text) } };
const client = new Client(address);

if (job === "review") {
  const review = client.startReview({
    collection,
    brief: { request: brief[0] },
    job: { costPreset: "cs1" },
  });
  for (let batch; (batch = await review.nextBatch());) {
    const column = batch.question === "responsive" ? 1 : 2;
    const answers = batch.rows.map((row) => lines[row][column] === "1");
    review.record(batch, answers);
  }
  console.log((await review.classes()).join("\n"));
} else {
  const codes = brief
    .map((code) => code.split("="))
    .map(([name, description]) => ({ name, description }));
  const coding = client.startCoding({ collection, brief: { codes }, job: { target: 0.9 } });
  while ((await coding.result()).inspection.depthForTarget !== 0) {
    const rows = await coding.nextBatch(25);
    if (!rows.length) break;
    const right = rows.map((row) =>
      codes.map(({ name }) => lines[row][1].split(";").includes(name)),
    );
    coding.record(rows, right);
  }
  for (const holds of await coding.codes()) {
    console.log(codes.flatMap(({ name }, at) => (holds[at] ? name : [])).join(";"));
  }
}
client.close();
