import type { JobRunner } from "./job_client";
import JobWorker from "./job_worker?worker&inline";

export function startJobRunner(module: WebAssembly.Module): JobRunner {
  const worker = new JobWorker({ name: "jobs" });
  worker.postMessage(module);
  return {
    run: (work) =>
      new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = (event) => {
          // Or it would be taken for a failure of the worker that holds the connection.
          event.preventDefault();
          reject(new Error(event.message ?? "a script did not load"));
        };
        worker.postMessage(work, [work.buffer]);
      }),
    stop: () => worker.terminate(),
  };
}
