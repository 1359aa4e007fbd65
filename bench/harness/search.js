import { NeighborIndex } from "../../dist/index.js";
import { checkedQueries } from "./scan.js";

/** The contender that builds an index and searches it. It answers with the k-th distance of the checked queries. */
export function nearkinSearch({ metric, k, threads }) {
  return {
    run: ({ rows, queries }) => {
      const index = new NeighborIndex(rows, { metric, threads });
      return queries ? index.search(queries, { k }) : index.searchSelf({ k });
    },
    answer: ({ distances }) => checkedQueries(distances.length / k).map((query) => distances[query * k + k - 1]),
  };
}
