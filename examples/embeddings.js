// Searches made-up embeddings by cosine distance, leaves out what was seen, and adds a document.
import { NeighborIndex } from "nearkin";
import { random } from "./random.js";

const [rows, columns] = [10_000, 128];
const topics = ["birds", "stars", "wine", "maps"];
const directions = topics.map(() => Float32Array.from({ length: columns }, () => random() - 0.5));
const embed = (topic) => directions[topic].map((value) => value + random() - 0.5);

// One flat array, as an embedding model gives it.
const data = new Float32Array(rows * columns);
const topicOf = (row) => row % topics.length;
for (let row = 0; row < rows; row++) data.set(embed(topicOf(row)), row * columns);
const index = new NeighborIndex({ data, rows, columns }, { metric: "cosine" });

const query = embed(topics.indexOf("stars"));
const { indices, distances } = index.search([query], { k: 3 });
for (const [rank, row] of indices.entries()) {
  console.log(`Document ${row}, on ${topics[topicOf(row)]}: similarity ${(1 - distances[rank]).toFixed(3)}`);
}

const seen = new Set(indices);
const unseen = index.search([query], { k: 3, filter: (row) => !seen.has(row) });
console.log(`The next three: ${unseen.indices.join(", ")}`);

index.add([query]);
console.log(`Once added, the query finds itself as document ${index.search([query], { k: 1 }).indices[0]}`);
