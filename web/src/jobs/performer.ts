import type { Performer } from "./desk";
import JobWorker from "./job_worker?worker&inline";

export function startPerformer(module: WebAssembly.Module): Performer {
  const worker = new JobWorker({ name: "jobs" });
  worker.postMessage(module);
  return {
    perform: (work) =>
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
